/* A disparity map as a colour picture for people, with a legend below it. */
#ifndef STEREO_IO_PREVIEW_H
#define STEREO_IO_PREVIEW_H

#include "io/canvas.h"
#include "io/disparity_file.h"

bool preview_write(output_file *file, const disparity_map *map, stereo_error *error);

#endif
