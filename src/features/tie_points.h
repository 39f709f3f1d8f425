/* Exact matches all over a pair that need not be rectified. */
#ifndef STEREO_FEATURES_TIE_POINTS_H
#define STEREO_FEATURES_TIE_POINTS_H

#include "features/rough_warp.h"

typedef struct pair_ties {
    rough_warp rough;
    tie_points points; /* none if the views have too little in common */
    double tolerance;  /* pixels by which true ones may lie off the rough warp's rows */
} pair_ties;

/* Takes any size. The points live in `memory`. Fails only for lack of it. */
bool find_tie_points(const grey_pair *pair, arena *memory, pair_ties *found);

#endif
