/* A calibrated pair, as the back ends need it.
 *
 * Matching always runs along rows, with the left view first. A rig's views are therefore in that
 * order whatever the cameras' is, and a vertical rig's views are transposed. */
#ifndef STEREO_GEOMETRY_RIG_H
#define STEREO_GEOMETRY_RIG_H

#include <stereo/geometry.h>

#include "core/plan.h"
#include "geometry/mesh.h"

struct stereo_rig {
    stereo_rig_info info;
    mesh views[2];
    stereo_calibration calibration; /* complete, and framed */
    stereo_rectangle window;        /* of its rectified view */
    arena memory;
    _Atomic int sharers; /* its owners beside the first */
};

/* Zeroed, the whole view that the calibration gives. */
typedef struct view_choice {
    int framing;
    stereo_rectangle crop; /* within the calibration's size */
} view_choice;

/* Takes a calibration that has passed accept_struct. Free rig->memory whatever the result. */
stereo_status rig_build(stereo_rig *self, stereo_calibration *calibration, view_choice choice,
                        stereo_error *error);

/* A rig that was fitted to a pair without a calibration has none, and gives no depth. */
static inline bool rig_has_cameras(const stereo_rig *self) {
    return self->info.baseline != 0;
}

/* Whether a matcher can take the rig's images as they come. */
static inline bool rig_is_plain(const stereo_rig *self) {
    return !self->info.warps && !self->info.vertical && !self->info.camera &&
           self->info.width == self->views[0].raw_width &&
           self->info.height == self->views[0].raw_height;
}

/* The config with the size of its results, in place of its images'. */
static inline stereo_config shape_of_results(const stereo_config *config) {
    stereo_config shape = *config;
    if (config->rig) {
        shape.width = config->rig->info.width;
        shape.height = config->rig->info.height;
    }
    return shape;
}

/* What there is to match, with a rig or without. */
static inline view_shape shape_of_views(const stereo_config *config) {
    if (!config->rig)
        return (view_shape){.size = {config->width, config->height}};
    const mesh *views = config->rig->views;
    const stereo_rig_info *info = &config->rig->info;
    return (view_shape){.size = {views[0].width, views[0].height},
                        .has_border = !views[0].is_whole || !views[1].is_whole,
                        .transposed = info->vertical,
                        .are_plain = rig_is_plain(config->rig),
                        .depth_scale =
                            (info->vertical ? info->focal_y : info->focal_x) * info->baseline,
                        .disparity_offset = info->disparity_offset};
}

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

#endif
