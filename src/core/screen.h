/* What the screen and the masks share. reference/screen.c defines the first. */
#ifndef STEREO_CORE_SCREEN_H
#define STEREO_CORE_SCREEN_H

#include "core/plan.h"

enum {
    TEXTURE_GROUP = 8 /* pixels of a row that are blank or not together */
};

/* The highest disparity that passes the screen, in sixteenths. */
static inline int screen_highest(const stereo_params *params) {
    const int last = (params->min_disparity + params->disparities - 1) * STEREO_FIXED_SCALE;
    return params->range_check ? last - STEREO_FIXED_SCALE / 2 - 1 : INT16_MAX;
}

/* A frame's mask as the views lie: the bytes from pixel to pixel, and from row to row. */
typedef struct mask_steps {
    size_t x, y;
} mask_steps;

static inline mask_steps steps_of_mask(view_shape views, size_t stride) {
    return views.transposed ? (mask_steps){stride, 1} : (mask_steps){1, stride};
}

static inline bool is_masked(view_shape views, const stereo_frame *frame, int x, int y) {
    const mask_steps steps = steps_of_mask(views, frame->mask_stride);
    return frame->mask && !frame->mask[y * steps.y + x * steps.x];
}

#endif
