/* Writing what a calibration adds to a map: depth and a point cloud. Writers fail with errno set.
 */
#ifndef STEREO_IO_MAPS_DEPTH_FILE_H
#define STEREO_IO_MAPS_DEPTH_FILE_H

#include "io/output.h"

/* Writes the format that the file's ending asks for, from the result's depth or points. */
bool depth_write(const output_file *file, const stereo_result *result);

/* Warns if some depths are past the PNG's limit, and so invalid in it. */
void warn_of_depth_png(const char *path, const stereo_result *result, const stereo_log *log);

/* A binary PLY of the finite points in reading order, with the colours of the map's view. */
bool cloud_write(const output_file *file, const stereo_result *result);

#endif
