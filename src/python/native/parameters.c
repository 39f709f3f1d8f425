#include "native.h"

#include <stereo/parameters.h>

int parse_settings(PyObject *settings, void *parsed) {
    stereo_params *params = parsed;
    const int count = (int)PyTuple_Size(settings);
    if (count < 0)
        return 0;
    stereo_setting *list = PyMem_Calloc((size_t)count, sizeof *list);
    if (!list) {
        PyErr_NoMemory();
        return 0;
    }
    bool ok = true;
    for (int i = 0; i < count && ok; i++)
        ok = PyArg_ParseTuple(PyTuple_GetItem(settings, i), "ss", &list[i].name, &list[i].value);
    stereo_error error;
    params->size = sizeof *params;
    const stereo_status status = ok ? stereo_params_parse(params, list, count, &error) : STEREO_OK;
    PyMem_Free(list);
    if (status)
        raise_failure(status, &error);
    return ok && !status;
}

static PyObject *list_keywords(const stereo_keyword *keyword) {
    PyObject *list = PyList_New(0);
    for (; list && keyword && keyword->word; keyword++)
        list = list_append(list, Py_BuildValue("si", keyword->word, keyword->value));
    return list;
}

PyObject *native_parameters(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    PyObject *list = PyList_New(0);
    stereo_param_info info = {.size = sizeof info};
    for (int i = 0; list && stereo_param_describe(i, &info, NULL) == STEREO_OK; i++)
        list = list_append(list,
                           Py_BuildValue("siddNIs", info.name, info.type, info.lowest, info.highest,
                                         list_keywords(info.keywords), info.methods, info.help));
    return list;
}

PyObject *native_resolve(PyObject *Py_UNUSED(module), PyObject *settings) {
    stereo_params params;
    if (!parse_settings(settings, &params))
        return NULL;
    PyObject *list = PyList_New(0);
    stereo_param_info info = {.size = sizeof info};
    for (int i = 0; list && stereo_param_describe(i, &info, NULL) == STEREO_OK; i++) {
        double value;
        if (stereo_params_get(&params, info.name, &value, NULL) == STEREO_OK)
            list = list_append(list, Py_BuildValue("sd", info.name, value));
    }
    return list;
}
