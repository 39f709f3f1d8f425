/* Rectification on the host, around a back end that matches the rig's views: the CPU, the
 * reference, or a device that has room only for bands. */
#ifndef STEREO_CPU_RECTIFIER_H
#define STEREO_CPU_RECTIFIER_H

#include "core/backend.h"
#include "reference/rectify.h"

/* create_within_memory, for a configuration with a rig and a maker that knows nothing of rigs. */
stereo_status rectifier_create(const backend_maker *maker, const stereo_config *config,
                               const stereo_params *params, uint64_t reserved, backend **created,
                               stereo_error *error);

/* One whole view of a grey image, on the calling thread. */
void rectify_view(const mesh *view, raw_image raw, uint8_t *out, size_t stride);

#endif
