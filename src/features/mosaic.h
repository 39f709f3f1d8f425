/* Tells a colour sensor's raw mosaic from a grey picture. */
#ifndef STEREO_FEATURES_MOSAIC_H
#define STEREO_FEATURES_MOSAIC_H

#include <stdbool.h>

#include <stereo/image.h>

/* The image is 8-bit grey, with its stride filled in. */
bool looks_like_mosaic(const stereo_image *grey);

#endif
