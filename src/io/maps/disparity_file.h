/* Writing a disparity map as data. */
#ifndef STEREO_IO_MAPS_DISPARITY_FILE_H
#define STEREO_IO_MAPS_DISPARITY_FILE_H

#include "io/maps/encoding.h"
#include "io/output.h"

/* Writes the format that the file's ending asks for. Fails with errno set. */
bool disparity_write(const output_file *file, const stereo_result *result);

/* Warns if a reader that assumes KITTI's encoding would misread the PNG. */
void warn_of_disparity_png(const char *path, const stereo_result *result, const stereo_log *log);

#endif
