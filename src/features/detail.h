/* Whether a picture has as much detail as it has pixels. */
#ifndef STEREO_FEATURES_DETAIL_H
#define STEREO_FEATURES_DETAIL_H

#include "core/planes.h"

/* By how much the image can be shrunk and lose little but noise: 1, 2 or 4. */
int oversampling_of(extent size, grey_image image);

#endif
