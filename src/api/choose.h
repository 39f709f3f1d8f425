/* Picks and starts the back end. */
#ifndef STEREO_API_CHOOSE_H
#define STEREO_API_CHOOSE_H

#include <stereo/opencl.h>

#include "core/backend.h"

/* `queue` is the caller's, or NULL. */
stereo_status choose_backend(const stereo_config *config, const stereo_params *params,
                             cl_command_queue queue, backend **created, stereo_error *error);

#endif
