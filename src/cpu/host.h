/* Matching on the host: the CPU or the reference, with bands and rectification around it. */
#ifndef STEREO_CPU_HOST_H
#define STEREO_CPU_HOST_H

#include "core/backend.h"

/* The reference if the configuration names it. `reserved` is as for create_within_memory. */
stereo_status host_backend_create(const stereo_config *config, const stereo_params *params,
                                  uint64_t reserved, backend **created, stereo_error *error);

#endif
