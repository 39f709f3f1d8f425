/* A result's way into memory that Python owns, so that a kept array holds on to no processor. */
#include "native.h"

#include <math.h>

/* The loops are bound by memory with AVX2, and by arithmetic without it. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

VECTORISED static void fixed_to_float(const int16_t *fixed, float *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        pixels[i] = (float)fixed[i] * (1.0f / STEREO_FIXED_SCALE) +
                    (fixed[i] == STEREO_FIXED_INVALID ? NAN : 0.0f);
}

VECTORISED static void infinity_to_nan(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] == INFINITY ? NAN : values[i];
}

static size_t pixel_count(const stereo_result *result) {
    return (size_t)result->width * (size_t)result->height;
}

static PyObject *copy_plane(const stereo_result *result, const void *plane, size_t sample_bytes) {
    if (!plane)
        Py_RETURN_NONE;
    return PyByteArray_FromStringAndSize(plane, (Py_ssize_t)(pixel_count(result) * sample_bytes));
}

static PyObject *new_floats(size_t count, float **values) {
    PyObject *array = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof **values));
    *values = array ? (float *)PyByteArray_AsString(array) : NULL;
    return array;
}

static PyObject *copy_map(const stereo_result *result, const int16_t *map, unsigned outputs) {
    if (!map || outputs & WANT_FIXED_POINT)
        return copy_plane(result, map, sizeof *map);
    float *pixels;
    PyObject *array = new_floats(pixel_count(result), &pixels);
    if (array)
        fixed_to_float(map, pixels, pixel_count(result));
    return array;
}

/* Gives depth for 1 channel and points for 3, made in place to save their copy. */
static PyObject *reproject(const stereo_result *result, bool wanted, size_t channels) {
    if (!wanted || !result->rig)
        Py_RETURN_NONE;
    const size_t count = pixel_count(result) * channels;
    float *values;
    PyObject *array = new_floats(count, &values);
    if (!array)
        return NULL;
    library_call call;
    call_begin(&call, NULL);
    const stereo_status status =
        stereo_reproject(result->rig, result->output, result->disparity, 0,
                         channels == 1 ? values : NULL, channels == 1 ? NULL : values, &call.error);
    if (!status)
        infinity_to_nan(values, count);
    if (!call_end(&call, status))
        Py_CLEAR(array);
    return array;
}

static PyObject *list_findings(const stereo_result *result) {
    PyObject *list = PyList_New(0);
    for (int i = 0; list && i < result->warning_count; i++)
        list = list_append(list, Py_BuildValue("ss", stereo_finding_name(result->warnings[i].code),
                                               result->warnings[i].message));
    return list;
}

static PyObject *describe_camera(const stereo_rig *rig) {
    if (!rig)
        Py_RETURN_NONE;
    stereo_rig_info info = {.size = sizeof info};
    stereo_rig_describe(rig, &info);
    return Py_BuildValue("iNddddddy#y#", info.camera, PyBool_FromLong(info.vertical), info.focal_x,
                         info.focal_y, info.centre_x, info.centre_y, info.baseline,
                         info.disparity_offset, info.rotation, (Py_ssize_t)sizeof info.rotation,
                         info.projection, (Py_ssize_t)sizeof info.projection);
}

PyObject *copy_result(const stereo_result *result, unsigned outputs) {
    /* clang-format off */
    return Py_BuildValue("{s(ii)sNsNsNsNsNsNs(NN)sNsNs(ii)sisisiss}",
        "shape", result->height, result->width,
        "disparity", copy_map(result, result->disparity, outputs),
        "confidence", copy_plane(result, result->confidence, 1),
        "right_disparity", copy_map(result, result->right_disparity, outputs),
        "occlusion", copy_plane(result, result->occlusion, 1),
        "depth", reproject(result, outputs & STEREO_WANT_DEPTH, 1),
        "points", reproject(result, outputs & STEREO_WANT_POINTS, 3),
        "rectified", copy_image(result->rectified[0]), copy_image(result->rectified[1]),
        "findings", list_findings(result),
        "camera", describe_camera(result->rig),
        "range", result->params->min_disparity, result->params->disparities,
        "match_scale", result->params->match_scale,
        "input_bits", result->input_bits,
        "backend", result->matcher->backend,
        "device", result->matcher->device);
    /* clang-format on */
}
