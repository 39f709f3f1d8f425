#include "native.h"

#define CAPSULE_NAME "stereo_processor"

static void destroy_processor(PyObject *capsule) {
    stereo_processor_destroy(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

PyObject *native_create_processor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    stereo_params params;
    stereo_config config = {.size = sizeof config,
                            .output = STEREO_OUTPUT_FIXED16,
                            .notice = call_notice,
                            .progress = call_progress};
    stereo_processor_options options = {.size = sizeof options, .config = &config};
    if (!PyArg_ParseTuple(arguments, "O&Ippiizziiny", parse_settings, &params, &options.outputs,
                          &options.video, &options.tune, &config.input_bits, &config.backend,
                          &config.device, &config.variant, &config.max_work_group, &config.threads,
                          &config.memory_limit, &config.cache_dir))
        return NULL;
    if (!*config.cache_dir)
        config.cache_dir = NULL;
    options.outputs &= ~(STEREO_WANT_DEPTH | STEREO_WANT_POINTS | WANT_FIXED_POINT);
    stereo_processor *processor;
    stereo_error error;
    const stereo_status status = stereo_processor_create(&params, &options, &processor, &error);
    if (status)
        return raise_failure(status, &error);
    PyObject *capsule = PyCapsule_New(processor, CAPSULE_NAME, destroy_processor);
    if (!capsule)
        stereo_processor_destroy(processor);
    return capsule;
}

PyObject *native_process(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *notices;
    stereo_image left, right, mask;
    stereo_calibration calibration;
    stereo_pair pair = {.size = sizeof pair, .left = &left, .right = &right};
    unsigned outputs;
    if (!PyArg_ParseTuple(arguments, "OO&O&O&O&pIO", &capsule, parse_image, &left, parse_image,
                          &right, parse_image, &mask, parse_calibration, &calibration,
                          &pair.skip_diagnosis, &outputs, &notices))
        return NULL;
    stereo_processor *processor = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (!processor)
        return NULL;
    pair.mask = image_or_null(&mask);
    pair.calibration = calibration.size ? &calibration : NULL;
    const stereo_result *result;
    library_call call;
    call_begin(&call, notices);
    const stereo_status status = stereo_process(processor, &pair, &result, &call.error);
    PyObject *copy = call_end(&call, status) ? copy_result(result, outputs) : NULL;
    stereo_result_release(result);
    return copy;
}

PyObject *native_reset(PyObject *Py_UNUSED(module), PyObject *capsule) {
    stereo_processor *processor = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (!processor)
        return NULL;
    stereo_error error;
    const stereo_status status = stereo_processor_reset(processor, &error);
    return status ? raise_failure(status, &error) : Py_NewRef(Py_None);
}
