/* Cameras store a picture as the sensor saw it, and note in Exif which way is up. */
#ifndef STEREO_IO_IMAGE_ORIENTATION_H
#define STEREO_IO_IMAGE_ORIENTATION_H

#include "io/image/image.h"

#define ORIENTATION_UPRIGHT 1

/* The orientation, 1 to 8, in a JPEG APP1 segment or a PNG eXIf chunk; upright if it has none. */
int exif_orientation(const uint8_t *exif, size_t length);

/* Replaces the image by one turned as viewers show it. Fails only for lack of memory. */
bool turn_upright(stereo_image **image, int orientation);

#endif
