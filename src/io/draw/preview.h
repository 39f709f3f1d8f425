/* A disparity map as a colour picture for people, with a legend below it. */
#ifndef STEREO_IO_DRAW_PREVIEW_H
#define STEREO_IO_DRAW_PREVIEW_H

#include "io/draw/canvas.h"
#include "io/maps/disparity_file.h"

bool preview_write(output_file *file, const disparity_map *map, stereo_error *error);

/* In a video, the colours span the range that was searched, so that they keep their meaning from
 * frame to frame. Fails only for lack of memory; the caller frees picture->pixels. */
bool preview_begin_video(canvas *picture, const disparity_map *map);
void preview_draw_frame(canvas *picture, const disparity_map *map);

#endif
