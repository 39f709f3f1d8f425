/* Where a map is wrong and by how much, as a colour picture with a legend. */
#ifndef STEREO_CLI_ERROR_PICTURE_H
#define STEREO_CLI_ERROR_PICTURE_H

#include "io/draw/canvas.h"
#include "io/maps/disparity_read.h"

/* The maps have one size. */
bool error_picture_write(output_file *file, const float_map *estimate, const float_map *truth,
                         stereo_error *error);

#endif
