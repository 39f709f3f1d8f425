/* Comparing small squares of the full-size images. */
#ifndef STEREO_FEATURES_PATCH_H
#define STEREO_FEATURES_PATCH_H

#include <stdbool.h>

#include "features/grey_pair.h"

enum {
    PATCH_SIDE = 16,
    PATCH_SAMPLES = PATCH_SIDE * PATCH_SIDE
};

typedef enum view_side {
    LEFT_VIEW,
    RIGHT_VIEW
} view_side;

typedef struct patch {
    const grey_pair *pair;
    view_side source;
    int spacing; /* of the samples, in pixels */
    uint8_t samples[PATCH_SAMPLES];
} patch;

/* Fills the samples from around (x, y). Fails if they are not all inside the image. */
bool take_patch(patch *self, int x, int y);

/* Normalised cross-correlation with the other view around (x, y), from -1 to 1. Outside the image
 * it is -1. */
float correlate_patch(const patch *self, int x, int y);

#endif
