/* The shape of row alignment, which reference/align.c defines. */
#ifndef STEREO_CORE_ALIGN_H
#define STEREO_CORE_ALIGN_H

#include <stereo/stereo.h>

#include "core/integer.h"

enum {
    ALIGN_GRADIENT_CAP = 63,
    PROBE_WIDTH = 16,
    PROBE_HEIGHT = 8,
    PROBE_REACH = STEREO_MAX_ROW_OFFSET + 1, /* rows searched above and below */
    PROBE_SHIFTS = 2 * PROBE_REACH + 1,
    PROBE_STRIP_ROWS = PROBE_HEIGHT + 2 * PROBE_REACH,
    MAX_OFFSET = PROBE_REACH * STEREO_FIXED_SCALE,
    MAX_PROBES_ACROSS = 32,
    ALIGN_NODES = 5,    /* along each side, from edge to edge */
    NODE_SPACING = 16,  /* the unit of places among the nodes */
    NODE_SHARES = 64,   /* steps of interpolation from one node to the next */
    NODE_RADIUS = 24,   /* within which probes vote for a node */
    PRIOR_WEIGHT = 2048 /* of a vote for 0, which decides where there is no texture */
};

typedef struct probe_grid {
    int columns, rows;
} probe_grid;

static inline probe_grid probe_grid_for(int width, int height) {
    return (probe_grid){clamp_int(width / PROBE_WIDTH, 1, MAX_PROBES_ACROSS),
                        clamp_int(height / PROBE_HEIGHT, 1, MAX_PROBES_ACROSS)};
}

/* Near a side, a probe's true match may be out of view. It votes only if the disparities that fit
 * there span at least this. */
static inline int least_probe_span(int width, int disparities) {
    return min_int(disparities, width / 4) / 2;
}

#endif
