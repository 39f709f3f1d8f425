#include "native.h"

static PyObject *native_version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyUnicode_FromString(stereo_version());
}

#define FUNCTION(name, convention)                                                                 \
    { #name, native_##name, convention, NULL }

static PyMethodDef functions[] = {
    FUNCTION(version, METH_NOARGS),
    FUNCTION(parameters, METH_NOARGS),
    FUNCTION(resolve, METH_O),
    FUNCTION(create_processor, METH_VARARGS),
    FUNCTION(process, METH_VARARGS),
    FUNCTION(reset, METH_O),
    FUNCTION(make_calibration, METH_VARARGS),
    FUNCTION(focal_calibration, METH_VARARGS),
    FUNCTION(load_calibration, METH_VARARGS),
    FUNCTION(reduce_calibration, METH_VARARGS),
    FUNCTION(load_image, METH_VARARGS),
    FUNCTION(load_map, METH_VARARGS),
    FUNCTION(score, METH_VARARGS),
    {0},
};

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "stereo._native",
                                 .m_methods = functions};
    return PyModuleDef_Init(&module);
}
