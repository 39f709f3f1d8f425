/* How much of the raw images the rectified view shows. */
#ifndef STEREO_GEOMETRY_FRAMING_H
#define STEREO_GEOMETRY_FRAMING_H

#include <stereo/geometry.h>

/* Zooms both projections of a complete calibration about the middle of the view. `framing` is from
 * STEREO_FRAMING_TIGHT to STEREO_FRAMING_WHOLE. */
void apply_framing(stereo_calibration *calibration, int framing);

#endif
