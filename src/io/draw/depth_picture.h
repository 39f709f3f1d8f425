/* The depth map that 3D photo viewers and editors take: 8-bit grey, near white, without holes. */
#ifndef STEREO_IO_DRAW_DEPTH_PICTURE_H
#define STEREO_IO_DRAW_DEPTH_PICTURE_H

#include <stereo/processor.h>

#include "io/output.h"

/* A PNG of the result's full size. Fails with errno set. */
bool depth_picture_write(const output_file *file, const stereo_result *result);

#endif
