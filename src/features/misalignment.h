/* Measuring from a pair what would make its rows agree. */
#ifndef STEREO_FEATURES_MISALIGNMENT_H
#define STEREO_FEATURES_MISALIGNMENT_H

#include <stdbool.h>

#include "features/grey_pair.h"
#include "geometry/robust_fit.h"

/* The coefficients of a row_warp, or with a rig those of its drift. Zeros change nothing. */
typedef struct correction {
    double terms[MAX_UNKNOWNS];
} correction;

typedef struct misalignment {
    const char *failure; /* why there is no estimate, with the remedy; or NULL */
    correction best;
    bool is_better; /* noticeably, than the correction in use */
} misalignment;

/* The pair holds the views of `rig`, or the images if that is NULL. Fails only for lack of memory.
 */
bool measure_misalignment(const grey_pair *pair, const stereo_rig *rig, const correction *in_use,
                          misalignment *found);

#endif
