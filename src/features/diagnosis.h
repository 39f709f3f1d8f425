/* Telling from the images why a pair will not match well. */
#ifndef STEREO_FEATURES_DIAGNOSIS_H
#define STEREO_FEATURES_DIAGNOSIS_H

#include "features/grey_pair.h"

/* Takes any size from 1x1. */
stereo_status diagnose_pair(const grey_pair *pair, stereo_diagnosis *diagnosis,
                            stereo_error *error);

#endif
