/* From disparity to places in space. */
#ifndef STEREO_GEOMETRY_REPROJECT_H
#define STEREO_GEOMETRY_REPROJECT_H

#include <stereo/geometry.h>

/* stereo_reproject for row y. */
void reproject_row(const stereo_rig_info *camera, stereo_output format, const void *disparity,
                   int width, int y, float *depth, float *points);

#endif
