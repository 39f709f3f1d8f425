/* The shape of row alignment, which reference/align.c defines. Offsets are in sixteenths of a row:
 * how much lower the right image shows the same thing. */
#ifndef STEREO_CORE_ALIGN_H
#define STEREO_CORE_ALIGN_H

#include <stereo/stereo.h>

#include "core/integer.h"

enum {
    ALIGN_GRADIENT_CAP = 63,
    PATCH_WIDTH = 16,
    PATCH_HEIGHT = 8,
    PATCH_SEARCH_ROWS = STEREO_MAX_ROW_OFFSET + 1, /* above and below */
    PATCH_SHIFTS = 2 * PATCH_SEARCH_ROWS + 1,
    PATCH_STRIP_ROWS = PATCH_HEIGHT + 2 * PATCH_SEARCH_ROWS,
    MAX_OFFSET = PATCH_SEARCH_ROWS * STEREO_FIXED_SCALE,
    MAX_PATCHES_ACROSS = 32,
    CONTROL_POINTS = 5,   /* along each side, from edge to edge */
    CONTROL_SPACING = 16, /* the distance between them, in the unit of the radius */
    CONTROL_RADIUS = 24,  /* within which patches vote for a control point */
    CONTROL_STEPS = 64,   /* of interpolation from one control point to the next */
    PRIOR_WEIGHT = 2048   /* of a vote for 0, which decides where there is no texture */
};

typedef struct patch_grid {
    int columns, rows;
} patch_grid;

static inline patch_grid patch_grid_for(int width, int height) {
    return (patch_grid){clamp_int(width / PATCH_WIDTH, 1, MAX_PATCHES_ACROSS),
                        clamp_int(height / PATCH_HEIGHT, 1, MAX_PATCHES_ACROSS)};
}

/* The middle of part `index`, when `length` is cut into `count` parts. */
static inline int middle_of(int index, int count, int length) {
    return length * (2 * index + 1) / (2 * count);
}

/* Near a side, a patch's true match may be out of view. It votes only if the disparities that fit
 * there span at least this. */
static inline int least_patch_span(int width, int disparities) {
    return min_int(disparities, width / 4) / 2;
}

#endif
