/* Rectification on the host, around a back end that matches the rig's views: the CPU, the
 * reference, or a device that has room only for bands. */
#ifndef STEREO_CPU_RECTIFIER_H
#define STEREO_CPU_RECTIFIER_H

#include "core/backend.h"
#include "reference/rectify.h"

/* create_within_memory, for a configuration with a rig. The maker is told of the rig only if it
 * fills holes, and must then mask its map first. */
stereo_status rectifier_create(const backend_maker *maker, const stereo_config *config,
                               const stereo_params *params, uint64_t reserved, backend **created,
                               stereo_error *error);

/* reference_mask for a whole row, whose disparities lie in the parameters' range. */
void mask_row(const stereo_rig *rig, const stereo_params *params, stereo_output format,
              const stereo_frame *frame, int y);

/* One whole view of a grey image, on the calling thread. */
void rectify_view(const mesh *view, raw_image raw, uint8_t *out, size_t stride);

#endif
