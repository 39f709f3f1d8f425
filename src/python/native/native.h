/* stereo._native: the libraries' calls, with Python's types. stereo/_native.pyi has the signatures.
 * The package above it checks and arranges the arguments. */
#ifndef STEREO_PYTHON_NATIVE_H
#define STEREO_PYTHON_NATIVE_H

#include <Python.h>
#include <stdbool.h>
#include <stereo/io.h>

/* Takes over the item. If that is NULL, after a failure, it frees the list and returns NULL. */
static inline PyObject *list_append(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) < 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

/* ---- call.c: a call into the libraries, without the GIL ---- */

typedef struct library_call {
    stereo_error error;
    PyObject *notices; /* a list of str, which the caller lends */
    PyThreadState *thread;
    struct library_call *outer; /* a signal handler may call us too */
    double next_signal_check;   /* seconds */
} library_call;

void call_begin(library_call *call, PyObject *notices);
/* Returns false with an exception set, if the call failed or was interrupted. */
bool call_end(library_call *call, stereo_status status);

/* Callbacks for stereo_config and stereo_log. They serve the calling thread's call. */
void call_notice(void *user, const char *message);
int call_progress(void *user, double done);
extern const stereo_log CALL_LOG;

/* Sets the exception for the status, and returns NULL. */
PyObject *raise_failure(stereo_status status, const stereo_error *error);

/* ---- images.c ---- */

/* For "O&": (address, width, height, layout, sample, stride) into a stereo_image. None gives one
 * without pixels. */
int parse_image(PyObject *description, void *parsed);

static inline const stereo_image *image_or_null(const stereo_image *image) {
    return image->pixels ? image : NULL;
}

/* Copies packed pixels into (bytearray, width, height, channels, sample). NULL gives None. */
PyObject *copy_image(const stereo_image *image);

PyObject *native_load_image(PyObject *module, PyObject *arguments);
PyObject *native_load_map(PyObject *module, PyObject *arguments);
PyObject *native_score(PyObject *module, PyObject *arguments);

/* ---- calibration.c: Python holds a calibration as opaque bytes ---- */

/* For "O&": into a stereo_calibration. None gives one of size 0. */
int parse_calibration(PyObject *bytes, void *calibration);

PyObject *native_make_calibration(PyObject *module, PyObject *arguments);
PyObject *native_focal_calibration(PyObject *module, PyObject *arguments);
PyObject *native_load_calibration(PyObject *module, PyObject *arguments);
PyObject *native_reduce_calibration(PyObject *module, PyObject *arguments);

/* ---- parameters.c ---- */

/* For "O&": a tuple of (name, value) into stereo_params. */
int parse_settings(PyObject *settings, void *parsed);

PyObject *native_parameters(PyObject *module, PyObject *unused);
PyObject *native_resolve(PyObject *module, PyObject *settings);

/* ---- processor.c and result.c ---- */

PyObject *native_create_processor(PyObject *module, PyObject *arguments);
PyObject *native_process(PyObject *module, PyObject *arguments);
PyObject *native_reset(PyObject *module, PyObject *capsule);

/* What Python may ask for beside the library's STEREO_WANT_... */
enum {
    WANT_FIXED_POINT = 1 << 16 /* the map as int16, not as floats */
};

/* A dict with copies of what `outputs` asks for. Depth and points are made here. */
PyObject *copy_result(const stereo_result *result, unsigned outputs);

#endif
