/* Refining a match to a fraction of a pixel, by Lucas and Kanade's method. */
#ifndef STEREO_FEATURES_TRACK_H
#define STEREO_FEATURES_TRACK_H

#include "features/pyramid.h"

/* Takes a point in the pixels of level `coarsest`, whole ones on the left, and refines it on each
 * level down to `finest`. It ends in full-size pixels, with its weight. `turn` is the rotation and
 * zoom from left to right. Fails if the patches differ, or leave the images. */
bool track_point(const pyramid *images, int coarsest, int finest, const similarity *turn,
                 tie_point *point);

#endif
