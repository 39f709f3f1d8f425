/* Temporary: what the command needs of grey conversion and bit depth until it uses the processor.
 */
#ifndef STEREO_CLI_GREY_PAIR_H
#define STEREO_CLI_GREY_PAIR_H

#include <stdbool.h>
#include <stdio.h>

#include <stereo/io.h>

typedef struct image {
    int width, height, sample_bytes;
    void *grey, *rgb;
} image;

typedef struct image_pair {
    image left, right;
    int bits;
} image_pair;

typedef struct disparity_map {
    int width, height;
    int lowest, highest;
    int16_t *values;
    uint8_t *confidence;
} disparity_map;

static inline size_t disparity_pixels(const disparity_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

static inline size_t image_pixels(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline size_t image_rgb_samples(const image *picture) {
    return picture->rgb ? 3 * image_pixels(picture) : 0;
}

static inline stereo_encoding disparity_encoding(const char *path, const stereo_params *params) {
    stereo_encoding encoding = {.size = sizeof encoding};
    stereo_file_encoding(STEREO_FILE_DISPARITY, path, params, &encoding);
    return encoding;
}

/* A right path of NULL means side by side. */
bool pair_read(const char *left, const char *right, bool keep_rgb, image_pair *pair,
               stereo_error *error);
bool synthesize_pair(int width, int height, int min_disparity, int disparities, image_pair *pair);
void pair_find_bits(image_pair *pair);
void pair_narrow(image_pair *pair);
void pair_free(image_pair *pair);

bool image_is_shallow(const uint16_t *samples, size_t count);
bool image_has_colour(const image *picture);
void image_narrow(image *picture, int bits);
void image_free(image *picture);

#endif
