/* The CPU back end: threads and SIMD. config->variant names the instruction set. */
#ifndef STEREO_CPU_BACKEND_H
#define STEREO_CPU_BACKEND_H

#include "core/backend.h"

uint64_t cpu_backend_bytes(const stereo_config *config, const stereo_params *params);

stereo_status cpu_backend_create(const stereo_config *config, const stereo_params *params,
                                 backend **created, stereo_error *error);

#endif
