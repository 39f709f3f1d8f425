/* Telling from the images why a pair will not match well. */
#ifndef STEREO_FEATURES_DIAGNOSIS_H
#define STEREO_FEATURES_DIAGNOSIS_H

#include <stdbool.h>

#include "features/corners.h"

/* Takes any size from 1x1. If the matcher aligns rows, an offset that it corrects is the finding
 * only if there is no other. */
stereo_status diagnose_pair(const grey_pair *pair, bool aligns_rows, stereo_diagnosis *diagnosis,
                            stereo_error *error);

/* Moves a match that is exact to about `step` pixels to a fraction of one. Fails unless it lies on
 * a corner that the views agree on. */
bool refine_match(const grey_pair *pair, int step, corner_match *match);

/* Well-rectified pairs are off by up to half a pixel, and large ones by more. */
float tolerated_row_distance(int width);

static inline bool rows_can_be_aligned(const stereo_diagnosis *diagnosis) {
    return diagnosis->row_error <= STEREO_MAX_ROW_OFFSET;
}

#endif
