/* stereo_params.match_scale: the host shrinks the views, a back end matches them, and the host
 * enlarges its results. All back ends share this code. */
#ifndef STEREO_CPU_MATCH_SCALE_H
#define STEREO_CPU_MATCH_SCALE_H

#include "core/backend.h"

/* create_within_memory, at that scale. Above 1, the config must have no rig. */
stereo_status create_at_scale(const backend_maker *maker, const stereo_config *config,
                              const stereo_params *params, uint64_t reserved, backend **created,
                              stereo_error *error);

#endif
