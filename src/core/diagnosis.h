/* Telling from the images why a pair will not match well. */
#ifndef STEREO_CORE_DIAGNOSIS_H
#define STEREO_CORE_DIAGNOSIS_H

#include "core/coarse.h"

/* Takes any size from 1x1. */
stereo_status diagnose_pair(const grey_pair *pair, stereo_diagnosis *diagnosis,
                            stereo_error *error);

#endif
