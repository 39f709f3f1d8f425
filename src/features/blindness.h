/* Telling a picture from what a covered, dark or dazzled camera delivers. */
#ifndef STEREO_FEATURES_BLINDNESS_H
#define STEREO_FEATURES_BLINDNESS_H

#include "core/planes.h"

/* Whether the view holds nothing but noise and smooth shading. One of under 16 pixels a side never
 * does. An ordinary picture costs a few dozen blocks. */
bool shows_only_noise(grey_image view, extent size);

#endif
