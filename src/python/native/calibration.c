#include "native.h"

enum {
    MAX_CALIBRATION_FILES = 64
};

static PyObject *pack(const stereo_calibration *calibration) {
    return PyBytes_FromStringAndSize((const char *)calibration, sizeof *calibration);
}

static int copy_bytes(PyObject *bytes, void *place, Py_ssize_t size) {
    if (PyBytes_Size(bytes) != size) {
        PyErr_Format(PyExc_ValueError, "%zd bytes were expected", size);
        return 0;
    }
    memcpy(place, PyBytes_AsString(bytes), (size_t)size);
    return 1;
}

int parse_calibration(PyObject *bytes, void *calibration) {
    memset(calibration, 0, sizeof(stereo_calibration));
    return bytes == Py_None || copy_bytes(bytes, calibration, sizeof(stereo_calibration));
}

PyObject *native_make_calibration(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stereo_calibration made = {.size = sizeof made};
    PyObject *matrix, *distortion, *rotation, *translation, *rectification, *projection;
    if (!PyArg_ParseTuple(arguments, "(ii)(ii)SSSSSS", &made.width, &made.height, &made.lens[0],
                          &made.lens[1], &matrix, &distortion, &rotation, &translation,
                          &rectification, &projection) ||
        !copy_bytes(matrix, made.matrix, sizeof made.matrix) ||
        !copy_bytes(distortion, made.distortion, sizeof made.distortion) ||
        !copy_bytes(rotation, made.rotation, sizeof made.rotation) ||
        !copy_bytes(translation, made.translation, sizeof made.translation) ||
        !copy_bytes(rectification, made.rectification, sizeof made.rectification) ||
        !copy_bytes(projection, made.projection, sizeof made.projection))
        return NULL;
    return pack(&made);
}

PyObject *native_focal_calibration(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int width, height;
    double focal, baseline;
    if (!PyArg_ParseTuple(arguments, "(ii)dd", &width, &height, &focal, &baseline))
        return NULL;
    stereo_calibration made = {.size = sizeof made};
    stereo_error error;
    const stereo_status status =
        stereo_calibration_from_focal(&made, width, height, focal, baseline, &error);
    return status ? raise_failure(status, &error) : pack(&made);
}

/* The paths point into the tuple's bytes. */
static int parse_paths(PyObject *names, const char *paths[MAX_CALIBRATION_FILES]) {
    const Py_ssize_t count = PyTuple_Size(names);
    if (count > MAX_CALIBRATION_FILES) {
        PyErr_Format(PyExc_ValueError, "a rig may be in at most %d files", MAX_CALIBRATION_FILES);
        return 0;
    }
    for (Py_ssize_t i = 0; i < count; i++)
        if (!PyArg_Parse(PyTuple_GetItem(names, i), "y", &paths[i]))
            return 0;
    return count >= 0;
}

PyObject *native_load_calibration(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *paths[MAX_CALIBRATION_FILES] = {0};
    stereo_calibration_request request = {.size = sizeof request, .paths = paths};
    PyObject *names, *notices;
    double baseline;
    int any_size;
    if (!PyArg_ParseTuple(arguments, "O(ii)pddpiO", &names, &request.width, &request.height,
                          &any_size, &request.metres_per_unit, &baseline, &request.fisheye,
                          &request.first_camera, &notices) ||
        !parse_paths(names, paths))
        return NULL;
    request.path_count = (int)PyTuple_Size(names);
    request.pick_cameras = request.first_camera >= 0;
    stereo_calibration loaded = {.size = sizeof loaded};
    stereo_calibration_info info = {.size = sizeof info};
    library_call call;
    call_begin(&call, notices);
    const stereo_status status =
        stereo_calibration_load(&request, &CALL_LOG, &loaded, &info, &call.error);
    if (!call_end(&call, any_size && status == STEREO_ERROR_SIZE ? STEREO_OK : status))
        return NULL;
    loaded.baseline = baseline;
    return Py_BuildValue("NN", pack(&loaded), PyBool_FromLong(info.has_unit));
}

PyObject *native_reduce_calibration(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stereo_calibration calibration;
    stereo_rectangle parts[2];
    int binning_x, binning_y;
    if (!PyArg_ParseTuple(arguments, "O&((iiii)(iiii))(ii)", parse_calibration, &calibration,
                          &parts[0].width, &parts[0].height, &parts[0].x, &parts[0].y,
                          &parts[1].width, &parts[1].height, &parts[1].x, &parts[1].y, &binning_x,
                          &binning_y))
        return NULL;
    stereo_error error;
    const stereo_status status =
        stereo_calibration_reduce(&calibration, parts, binning_x, binning_y, &error);
    return status ? raise_failure(status, &error) : pack(&calibration);
}
