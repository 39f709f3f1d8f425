/* Finding the nearest thing in a scene, however small, without accepting a false match. */
#ifndef STEREO_FEATURES_NEAREST_H
#define STEREO_FEATURES_NEAREST_H

#include "features/coarse.h"

/* The largest disparity that is verified at full size. The scene is known to span `farthest` to
 * `known`, which is the least result. Reorders the matches. */
int find_nearest(const grey_pair *pair, coarse_matches *matches, int farthest, int known);

#endif
