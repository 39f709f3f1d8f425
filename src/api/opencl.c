/* The functions of stereo/opencl.h. */
#include "api/arguments.h"
#include "api/matcher.h"
#include "core/error.h"
#include "geometry/rig.h"
#include "opencl/backend.h"
#include "opencl/runtime/status.h"

stereo_status stereo_opencl_matcher_create(const stereo_config *config, const stereo_params *params,
                                           cl_command_queue queue, stereo_matcher **matcher,
                                           stereo_error *error) {
    if (queue)
        return matcher_create(config, params, queue, matcher, error);
    if (matcher)
        *matcher = NULL;
    return FAIL(error, STEREO_ERROR_ARGUMENT, "the queue is NULL");
}

cl_command_queue stereo_opencl_queue(const stereo_matcher *self) {
    if (!self || self->backend->info.backend != STEREO_BACKEND_OPENCL ||
        self->backend->host_takes_part)
        return NULL;
    return opencl_backend_gpu(self->backend)->queue;
}

/* A kernel that ran past the end of a buffer would fail far from the cause, or not at all. */
static stereo_status accept_buffer(const char *name, const stereo_config *config, cl_mem buffer,
                                   size_t sample_bytes, size_t *stride, stereo_error *error) {
    if (!buffer)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the frame's %s buffer is NULL", name);
    if (accept_stride(name, config, sample_bytes, stride, error))
        return STEREO_ERROR_ARGUMENT;
    size_t bytes = 0;
    const cl_int code = clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (code)
        return opencl_failure(error, "clGetMemObjectInfo", code);
    const uint64_t needed = (uint64_t)*stride * (config->height - 1) + config->width * sample_bytes;
    if (bytes < needed)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the %s buffer has %zu bytes and needs %llu",
                    name, bytes, (unsigned long long)needed);
    return STEREO_OK;
}

static bool shares_a_buffer(const stereo_opencl_frame *frame) {
    return frame->disparity == frame->left || frame->disparity == frame->right ||
           frame->confidence == frame->left || frame->confidence == frame->right ||
           frame->confidence == frame->disparity ||
           (frame->mask && (frame->mask == frame->disparity || frame->mask == frame->confidence));
}

stereo_status stereo_opencl_enqueue(stereo_matcher *self, const stereo_opencl_frame *given,
                                    stereo_error *error) {
    if (!stereo_opencl_queue(self) || self->config.input_bits != 8)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "device buffers need a matcher with the OpenCL back end, 8-bit input, "
                    "no match-scale, and memory enough to do without bands");
    const stereo_config *config = &self->config, results = shape_of_results(config);
    stereo_opencl_frame frame;
    stereo_status status = matcher_check(self, error);
    if (!status)
        status = accept_struct("stereo_opencl_frame", given, &frame, sizeof frame, error);
    if (!status)
        status = accept_buffer("left", config, frame.left, 1, &frame.left_stride, error);
    if (!status)
        status = accept_buffer("right", config, frame.right, 1, &frame.right_stride, error);
    if (!status)
        status = accept_buffer("disparity", &results, frame.disparity,
                               output_sample_bytes(config->output), &frame.disparity_stride, error);
    if (!status)
        status = expect_confidence(config, frame.confidence, error);
    if (!status && config->confidence)
        status = accept_buffer("confidence", &results, frame.confidence, 1,
                               &frame.confidence_stride, error);
    if (!status)
        status = expect_mask(config, frame.mask, error);
    if (!status && frame.mask)
        status = accept_buffer("mask", &results, frame.mask, 1, &frame.mask_stride, error);
    if (!status && shares_a_buffer(&frame))
        status = overlap_failure(error);
    return status ? status : opencl_backend_enqueue(self->backend, &frame, error);
}
