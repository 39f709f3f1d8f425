/* The scalar definition of the stages around matching, for a calibrated rig. */
#ifndef STEREO_REFERENCE_RECTIFY_H
#define STEREO_REFERENCE_RECTIFY_H

#include "geometry/rig.h"

/* One channel of an image, with the bytes from row to row and from pixel to pixel. */
typedef struct raw_image {
    const uint8_t *pixels;
    size_t stride, step;
} raw_image;

/* The grey image that a view is made from. */
static inline raw_image raw_image_of(const stereo_rig *rig, const stereo_frame *frame, int view) {
    return view == rig->info.camera ? (raw_image){frame->left, frame->left_stride, 1}
                                    : (raw_image){frame->right, frame->right_stride, 1};
}

uint8_t reference_sample(const mesh *view, raw_image raw, int x, int y);

/* Writes the cell whose first pixel is (left, top), to `out` and the rows below it. */
typedef void cell_rectifier(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                            size_t stride);
cell_rectifier reference_rectify_cell;

/* In row y of a map of the rig's views, from `begin` up to `end`, makes each pixel invalid that
 * lies outside its raw image or has matched one that does. */
void reference_mask(const stereo_rig *rig, stereo_output format, const stereo_frame *frame, int y,
                    int begin, int end);

/* A packed fixed-point map, as the mask takes it. */
static inline stereo_frame frame_of_map(int16_t *map, int width) {
    return (stereo_frame){.disparity = map, .disparity_stride = width * sizeof *map};
}

#endif
