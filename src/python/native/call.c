#include "native.h"

#include <time.h>

/* Taking the GIL may mean waiting for another thread, so a short match never does. */
#define SIGNAL_CHECK_SECONDS 0.1

static _Thread_local library_call *current;

const stereo_log CALL_LOG = {call_notice, NULL};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Messages quote file names, which need not be UTF-8. */
static PyObject *decode(const char *message) {
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "backslashreplace");
}

static PyObject *exception_for(stereo_status status) {
    switch (status) {
    case STEREO_ERROR_ARGUMENT:
    case STEREO_ERROR_PAIR:
    case STEREO_ERROR_CALIBRATION:
    case STEREO_ERROR_SIZE:
        return PyExc_ValueError;
    case STEREO_ERROR_MEMORY:
        return PyExc_MemoryError;
    case STEREO_ERROR_READ:
    case STEREO_ERROR_WRITE:
    case STEREO_ERROR_DISK_FULL:
        return PyExc_OSError;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *raise_failure(stereo_status status, const stereo_error *error) {
    PyObject *message = decode(error->message);
    if (message)
        PyErr_SetObject(exception_for(status), message);
    Py_XDECREF(message);
    return NULL;
}

void call_begin(library_call *call, PyObject *notices) {
    call->notices = notices;
    call->outer = current;
    call->next_signal_check = now() + SIGNAL_CHECK_SECONDS;
    current = call;
    call->thread = PyEval_SaveThread();
}

bool call_end(library_call *call, stereo_status status) {
    PyEval_RestoreThread(call->thread);
    current = call->outer;
    if (status && !PyErr_Occurred())
        raise_failure(status, &call->error);
    return !PyErr_Occurred();
}

void call_notice(void *user, const char *message) {
    (void)user;
    if (!current)
        return;
    PyEval_RestoreThread(current->thread);
    PyObject *text = PyErr_Occurred() ? NULL : decode(message);
    if (text)
        PyList_Append(current->notices, text);
    Py_XDECREF(text);
    PyEval_SaveThread();
}

int call_progress(void *user, double done) {
    (void)user, (void)done;
    if (now() < current->next_signal_check)
        return 0;
    PyEval_RestoreThread(current->thread);
    const bool interrupted = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    PyEval_SaveThread();
    if (!interrupted)
        current->next_signal_check = now() + SIGNAL_CHECK_SECONDS;
    return interrupted;
}
