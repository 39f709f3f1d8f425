/* Telling from the images why a pair will not match well. */
#ifndef STEREO_FEATURES_DIAGNOSIS_H
#define STEREO_FEATURES_DIAGNOSIS_H

#include <stdbool.h>

#include "features/grey_pair.h"

/* Takes any size from 1x1. If the matcher aligns rows, an offset that it corrects is the finding
 * only if there is no other. */
stereo_status diagnose_pair(const grey_pair *pair, bool aligns_rows, stereo_diagnosis *diagnosis,
                            stereo_error *error);

static inline bool rows_can_be_aligned(const stereo_diagnosis *diagnosis) {
    return diagnosis->row_error <= STEREO_MAX_ROW_OFFSET;
}

#endif
