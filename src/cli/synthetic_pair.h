/* A pair for timing that makes the filters work as a photograph does. */
#ifndef STEREO_CLI_SYNTHETIC_PAIR_H
#define STEREO_CLI_SYNTHETIC_PAIR_H

#include "io/image/pair.h"

/* Paints slanted, textured surfaces that hide one another, some nearly blank, and adds sensor
 * noise. Their disparities lie within the given range. Fails only for lack of memory. */
bool synthesize_pair(int width, int height, int min_disparity, int disparities, image_pair *pair);

#endif
