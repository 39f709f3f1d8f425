/* Keeps a matcher within memory_limit and within what its device has. */
#ifndef STEREO_CORE_MEMORY_PLAN_H
#define STEREO_CORE_MEMORY_PLAN_H

#include "core/backend.h"

/* What remains of a limit, in which 0 means none. */
static inline uint64_t limit_less(uint64_t limit, uint64_t taken) {
    return limit > taken ? limit - taken : limit != 0;
}

bool whole_frame_fits(const backend_maker *maker, const stereo_config *config,
                      const stereo_params *params, uint64_t reserved);

/* Makes a back end for the whole frame if that fits, and otherwise for the fewest bands that do.
 * `reserved` is the part of the limit that the caller needs for itself. A refusal allocates
 * nothing, and names the least limit that would work. */
stereo_status create_within_memory(const backend_maker *maker, const stereo_config *config,
                                   const stereo_params *params, uint64_t reserved,
                                   backend **created, stereo_error *error);

#endif
