/* The CPU's work for a calibrated rig, for those who need it outside a pipeline. */
#ifndef STEREO_CPU_RIG_H
#define STEREO_CPU_RIG_H

#include "cpu/kernels.h"

/* Writes these rows of a view's cells. */
void rectify_rows(const cpu_kernels *kernels, const mesh *view, raw_image raw, span cell_rows,
                  uint8_t *out, size_t stride);

/* One whole view of a grey image, on the calling thread. */
void rectify_view(const mesh *view, raw_image raw, uint8_t *out, size_t stride);

typedef struct rig_mask {
    const stereo_rig *rig;
    const stereo_params *params;
    disparity_limits limits;
    stereo_output format;
} rig_mask;

/* Masks row y of the views' map, whose disparities lie in the parameters' range, and of its
 * confidence, which may be NULL. */
void mask_row(const rig_mask *self, int y, void *row, uint8_t *confidence);

/* Makes these rows of a packed map, and of its confidence if the frame has one, columns of the
 * frame's. */
void write_transposed(const int16_t *map, const uint8_t *confidence, int width, span rows,
                      stereo_output format, const stereo_frame *frame);

#endif
