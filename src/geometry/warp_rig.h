/* A rig without cameras, made from a row warp, and the way back to the left image's pixels. */
#ifndef STEREO_GEOMETRY_WARP_RIG_H
#define STEREO_GEOMETRY_WARP_RIG_H

#include "geometry/rig.h"
#include "geometry/row_warp.h"

/* A rectified view of the window's size that holds all of that window of the left image. */
typedef struct warped_view {
    row_warp warp;
    stereo_rectangle window;
    double first_row, row_step; /* the common rows that the view's rows show */
} warped_view;

warped_view warped_view_of(const row_warp *warp, stereo_rectangle window);

/* Of the rig's info, only the size and `warps` mean anything. Fails only for lack of memory. */
bool warp_rig_build(stereo_rig *rig, const warped_view *view);

/* Moves a packed plane of the view to the window's own pixels. It takes the nearest sample, since
 * a blend of two disparities belongs to no surface. */
void unwarp_plane(const warped_view *view, const void *plane, size_t sample_bytes, void *out);

#endif
