/* File names, and opening an input. */
#ifndef STEREO_IO_PATH_H
#define STEREO_IO_PATH_H

#include <stdbool.h>
#include <stdio.h>

#include <stereo/io.h>

/* Whether the path has one of these endings, such as ".tif .tiff", in either case. */
bool path_has_ending(const char *path, const char *endings);

/* The length of the path up to and including its last slash. */
int folder_length(const char *path);

/* Where a write to the path lands, for the caller to free. Unlike realpath, this works before the
 * file exists. */
char *follow_links(const char *path);

stereo_status open_input(const char *path, FILE **file, stereo_error *error);

#endif
