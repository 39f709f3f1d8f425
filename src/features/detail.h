/* Whether a picture has as much detail as it has pixels. */
#ifndef STEREO_FEATURES_DETAIL_H
#define STEREO_FEATURES_DETAIL_H

#include "core/planes.h"

enum {
    OVERSAMPLED_SCALE = 4
};

/* Whether the image is large, and would lose little but noise if shrunk by OVERSAMPLED_SCALE. */
bool is_oversampled(extent size, grey_image image);

#endif
