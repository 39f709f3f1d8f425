/* The pairs that stereo_pair_free takes. */
#ifndef STEREO_IO_IMAGE_PAIR_H
#define STEREO_IO_IMAGE_PAIR_H

#include "io/image/image.h"

/* Makes a pair that owns both images, or else frees them. NULL for either is lack of memory. */
stereo_status pair_adopt(stereo_image *left, stereo_image *right, stereo_pair **pair,
                         stereo_error *error);

/* Decodes two pictures at once, each from so many bytes into its file. */
stereo_status pair_read(const char *const paths[2], const int64_t starts[2], const stereo_log *log,
                        stereo_pair **pair, stereo_error *error);

#endif
