/* libstereo for pipelines that stay on the GPU: the caller's OpenCL queue and buffers. */
#ifndef STEREO_OPENCL_H
#define STEREO_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <stereo/stereo.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like stereo_matcher_create, on the context and device of an in-order queue, which the matcher
 * retains. config->backend and config->device are not used. It never matches in bands. */
STEREO_API stereo_status stereo_opencl_matcher_create(const stereo_config *config,
                                                      const stereo_params *params,
                                                      cl_command_queue queue,
                                                      stereo_matcher **matcher,
                                                      stereo_error *error);

/* The queue that the matcher's kernels run on, or NULL if it takes no device buffers: its back
 * end is not OpenCL, or it matches in bands or with a match_scale. */
STEREO_API cl_command_queue stereo_opencl_queue(const stereo_matcher *matcher);

/* A stereo_frame in buffers of the queue's context. The images are 8-bit. */
typedef struct stereo_opencl_frame {
    uint32_t size;
    cl_mem left, right;
    size_t left_stride, right_stride;
    cl_mem disparity;
    size_t disparity_stride;
    cl_mem confidence; /* NULL unless the config asks for it */
    size_t confidence_stride;
    cl_mem mask; /* may be NULL */
    size_t mask_stride;
} stereo_opencl_frame;

/* Enqueues the matching of one frame and returns without waiting. Later commands in the queue
 * see the result. Only a large first frame is waited for: it is timed, so that later ones can be
 * cut into launches short enough for the driver's watchdog. */
STEREO_API stereo_status stereo_opencl_enqueue(stereo_matcher *matcher,
                                               const stereo_opencl_frame *frame,
                                               stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
