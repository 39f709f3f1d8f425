/* A rig's stages need the whole frame. Where that does not fit, the host runs them around a back
 * end that matches the views, in bands if need be. It does the same for a match_scale. */
#ifndef STEREO_CPU_RIG_BANDS_H
#define STEREO_CPU_RIG_BANDS_H

#include "core/backend.h"

/* create_at_scale, with that resort as well. */
stereo_status create_with_any_rig(const backend_maker *maker, const stereo_config *config,
                                  const stereo_params *params, uint64_t reserved, backend **created,
                                  stereo_error *error);

#endif
