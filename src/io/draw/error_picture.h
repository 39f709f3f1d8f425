/* Where a map is wrong and by how much, as a colour picture with a legend. */
#ifndef STEREO_IO_DRAW_ERROR_PICTURE_H
#define STEREO_IO_DRAW_ERROR_PICTURE_H

#include <stereo/io.h>

/* The maps are as in io/maps/metrics.h. */
stereo_status error_picture_save(const char *path, const stereo_image *estimate,
                                 const stereo_image *truth, stereo_error *error);

#endif
