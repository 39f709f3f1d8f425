/* A first estimate of how a pair's rows relate, from corners that are matched anywhere. */
#ifndef STEREO_FEATURES_ROUGH_WARP_H
#define STEREO_FEATURES_ROUGH_WARP_H

#include "features/pyramid.h"

typedef struct rough_warp {
    row_warp warp;
    int matched, agreeing;    /* corners, and those of them whose rows it explains */
    double farthest, nearest; /* their disparities, after the warp's similarity */
} rough_warp;

/* The pair is at least 2x2. Fails only for lack of memory. */
bool find_rough_warp(const pyramid *images, arena *memory, rough_warp *found);

#endif
