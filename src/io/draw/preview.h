/* A disparity map as a colour picture for people, with a legend below it. */
#ifndef STEREO_IO_DRAW_PREVIEW_H
#define STEREO_IO_DRAW_PREVIEW_H

#include "io/draw/canvas.h"
#include "io/maps/disparity_map.h"

/* Fails with errno set. */
bool preview_write(const output_file *file, const stereo_result *result);

/* Fails only for lack of memory; the caller frees picture->pixels. */
bool preview_begin(canvas *picture, disparity_map map);

/* In a video, the colours span the range that was searched, so that they keep their meaning from
 * frame to frame. The legend needs drawing only when that range changes. */
void preview_draw_video_legend(canvas *picture, disparity_map map);
void preview_draw_video_frame(canvas *picture, disparity_map map);

#endif
