/* Reading a picture as grey samples, whatever its file format. */
#ifndef STEREO_IO_IMAGE_IMAGE_H
#define STEREO_IO_IMAGE_IMAGE_H

#include <stdbool.h>

#include <stereo/stereo.h>

#define FORMULA_BYTES 64

typedef enum image_content {
    IMAGE_GREY,
    IMAGE_GREY_AND_RGB,
    IMAGE_DATA /* numbers, not a picture: never scaled or narrowed, and floats are allowed */
} image_content;

/* Rows are packed. A 16-bit file that holds only 8-bit values times 257 is read as 8-bit. */
typedef struct image {
    int width, height;
    int sample_bytes; /* 1: grey holds uint8_t; 2: uint16_t; 4: float */
    void *grey;
    void *rgb; /* only with IMAGE_GREY_AND_RGB and a colour file; samples of grey's type */
    char formula[FORMULA_BYTES]; /* only with IMAGE_DATA: how a PNG says to decode it, or empty */
} image;

/* Reads a file or pipe of any known format. On failure, there is nothing to free. */
bool image_read(const char *path, image_content content, image *picture, stereo_error *error);

void image_free(image *picture);

static inline size_t image_pixels(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline size_t image_rgb_samples(const image *picture) {
    return picture->rgb ? 3 * image_pixels(picture) : 0;
}

/* Whether an 8-bit picture has RGB, and that is not grey throughout. */
bool image_has_colour(const image *picture);

/* Makes a 16-bit picture 8-bit, keeping the top 8 of `bits` bits. Larger values saturate. */
void image_narrow(image *picture, int bits);

#endif
