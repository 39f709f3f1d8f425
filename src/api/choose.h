/* Picks and starts the back end. */
#ifndef STEREO_API_CHOOSE_H
#define STEREO_API_CHOOSE_H

#include <stereo/opencl.h>

#include "core/backend.h"

typedef struct backend_order {
    const stereo_config *config;
    const stereo_params *params;
    cl_command_queue queue;  /* the caller's, or NULL */
    uint64_t reserved_bytes; /* of memory_limit, for the matcher itself */
} backend_order;

stereo_status choose_backend(backend_order order, backend **created, stereo_error *error);

/* After OpenCL has failed with `status` and `error`: if the caller left the choice open, says so
 * and starts the CPU back end. Otherwise returns that failure. */
stereo_status fall_back_to_cpu(backend_order order, stereo_status status, backend **created,
                               stereo_error *error);

#endif
