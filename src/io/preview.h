/* A disparity map as a colour picture for people, with a legend below it. */
#ifndef STEREO_IO_PREVIEW_H
#define STEREO_IO_PREVIEW_H

#include "io/disparity_file.h"

/* Whether the path's ending names a format that previews come in. */
bool preview_format_known(const char *path);

bool preview_write(output_file *file, const disparity_map *map, stereo_error *error);

#endif
