/* The matcher: a back end, and the queue of frames in front of it. */
#ifndef STEREO_API_MATCHER_H
#define STEREO_API_MATCHER_H

#include <sys/types.h>

#include <stereo/opencl.h>

#include "core/arena.h"
#include "core/backend.h"

struct stereo_matcher {
    stereo_config config; /* its strings are the caller's, and valid during creation only */
    stereo_params params;
    cl_command_queue queue; /* the caller's, or NULL */
    backend *backend;
    backend *abandoned; /* after a fall-back: the caller may still hold its host buffers */
    arena buffers;      /* for back ends that take plain memory */
    uint8_t *narrowed[MAX_QUEUE_DEPTH][2]; /* each slot's two images, if the input is deep */
    int oldest_slot, in_flight;
    pid_t process; /* that made it */
};

/* Refuses NULL, and a matcher whose OpenCL driver this process cannot use. */
stereo_status matcher_check(const stereo_matcher *self, stereo_error *error);

/* `queue` is the caller's, or NULL. */
stereo_status matcher_create(const stereo_config *config, const stereo_params *params,
                             cl_command_queue queue, stereo_matcher **matcher, stereo_error *error);

/* Frees the working memory. Only stereo_matcher_buffer and stereo_matcher_destroy may follow. */
void matcher_retire(stereo_matcher *self);

#endif
