/* Reading two views into the one sample format that a matcher takes. */
#ifndef STEREO_IO_IMAGE_PAIR_H
#define STEREO_IO_IMAGE_PAIR_H

#include "io/image/image.h"

/* The views have the same size and sample_bytes. */
typedef struct image_pair {
    image left, right;
    int bits; /* the significant bits of a sample, for stereo_config.input_bits */
} image_pair;

/* Decodes both files at once. On failure, there is nothing to free. */
bool pair_read(const char *left_path, const char *right_path, image_content content,
               image_pair *pair, stereo_error *error);

/* The same for one file, whose left half is the left view. */
bool pair_read_side_by_side(const char *path, image_content content, image_pair *pair,
                            stereo_error *error);

/* Sets pair->bits from the samples of two 16-bit views, which it may change in place. */
void pair_find_bits(image_pair *pair);

/* Reduces the views to the 8 bits that are matched. */
void pair_narrow(image_pair *pair);

void pair_free(image_pair *pair);

#endif
