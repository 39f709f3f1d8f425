/* Sparse, trustworthy matches between shrunken copies of a pair, found without knowing the range.
 */
#ifndef STEREO_FEATURES_COARSE_H
#define STEREO_FEATURES_COARSE_H

#include <stdbool.h>

#include "features/grey_pair.h"

/* In pixels of the full-size left image. */
typedef struct coarse_match {
    int x, y, disparity;
    bool supported; /* by its neighbours */
} coarse_match;

typedef struct coarse_matches {
    coarse_match *items; /* the caller frees it */
    int count;           /* of the supported ones, which come first */
    int unsupported;     /* the rest */
    int tried;           /* how many places were looked at */
    int step;            /* disparities are multiples of this */
} coarse_matches;

/* Searches half the width in both directions. Keeps a match only if it is unique and both views
 * agree on it. */
stereo_status match_coarsely(const grey_pair *pair, coarse_matches *matches, stereo_error *error);

#endif
