/* Images and maps: from numpy, from files, and against the truth. */
#include "native.h"

#include <stereo/score.h>

int parse_image(PyObject *description, void *parsed) {
    stereo_image *image = parsed;
    *image = (stereo_image){.size = sizeof *image};
    if (description == Py_None)
        return 1;
    PyObject *address;
    if (!PyArg_ParseTuple(description, "Oiiiin", &address, &image->width, &image->height,
                          &image->layout, &image->sample, &image->stride))
        return 0;
    image->pixels = PyLong_AsVoidPtr(address);
    return !PyErr_Occurred();
}

PyObject *copy_image(const stereo_image *image) {
    static const Py_ssize_t SAMPLE_BYTES[] = {
        [STEREO_SAMPLE_UINT8] = 1, [STEREO_SAMPLE_UINT16] = 2, [STEREO_SAMPLE_FLOAT] = 4};
    if (!image)
        Py_RETURN_NONE;
    const Py_ssize_t channels = image->layout == STEREO_LAYOUT_RGB ? 3 : 1;
    const Py_ssize_t bytes = SAMPLE_BYTES[image->sample] * channels * image->width * image->height;
    return Py_BuildValue("Niini", PyByteArray_FromStringAndSize(image->pixels, bytes), image->width,
                         image->height, channels, image->sample);
}

static PyObject *finish_loading(library_call *call, stereo_status status, stereo_image *image) {
    PyObject *copy = call_end(call, status) ? copy_image(image) : NULL;
    stereo_image_free(image);
    return copy;
}

PyObject *native_load_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path;
    PyObject *notices;
    if (!PyArg_ParseTuple(arguments, "yO", &path, &notices))
        return NULL;
    stereo_image *image;
    library_call call;
    call_begin(&call, notices);
    const stereo_status status = stereo_image_load(path, &CALL_LOG, &image, &call.error);
    return finish_loading(&call, status, image);
}

PyObject *native_load_map(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stereo_map_request request = {.size = sizeof request};
    PyObject *notices;
    if (!PyArg_ParseTuple(arguments, "yipO", &request.path, &request.scale, &request.zero_unknown,
                          &notices))
        return NULL;
    stereo_image *map;
    library_call call;
    call_begin(&call, notices);
    const stereo_status status = stereo_map_load(&request, &CALL_LOG, &map, NULL, &call.error);
    return finish_loading(&call, status, map);
}

PyObject *native_score(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stereo_image estimate, truth, mask;
    stereo_score_options options = {.size = sizeof options};
    PyObject *notices;
    if (!PyArg_ParseTuple(arguments, "O&O&O&ipO", parse_image, &estimate, parse_image, &truth,
                          parse_image, &mask, &options.clip_at, &options.round, &notices))
        return NULL;
    options.mask = image_or_null(&mask);
    options.clip = options.clip_at != 0;
    stereo_score score = {.size = sizeof score};
    library_call call;
    call_begin(&call, notices);
    if (!call_end(&call,
                  stereo_score_map(&estimate, &truth, &options, &CALL_LOG, &score, &call.error)))
        return NULL;
    return Py_BuildValue("nny#dddd", score.scored_pixels, score.valid_pixels, score.bad_percent,
                         (Py_ssize_t)sizeof score.bad_percent, score.mean_error_valid,
                         score.mean_error_filled, score.rms_error_valid, score.rms_error_filled);
}
