/* The layouts and sample types of stereo/image.h. Every image here has its stride filled in, and
 * every output is packed. */
#ifndef STEREO_API_PROCESSOR_PIXELS_H
#define STEREO_API_PROCESSOR_PIXELS_H

#include <stdbool.h>

#include <stereo/image.h>
#include <stereo/stereo.h>

/* Checks and copies a caller's image, and replaces a stride of 0. */
stereo_status accept_image(const char *name, const stereo_image *given, stereo_image *image,
                           stereo_error *error);

/* Samples in a pixel: 1, 3 or 4. */
int image_channels(const stereo_image *image);

size_t image_sample_bytes(const stereo_image *image);

static inline size_t image_area(const stereo_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static inline int image_row_samples(const stereo_image *image) {
    return image->width * image_channels(image);
}

static inline const void *image_row(const stereo_image *image, int y) {
    return (const char *)image->pixels + (size_t)y * image->stride;
}

/* A packed image of the size of `like`. */
stereo_image packed_image(const stereo_image *like, stereo_layout layout, stereo_sample sample,
                          const void *pixels);

/* Whether a 16-bit image is an 8-bit picture times 257. Alpha does not count. */
bool holds_8_bit_values(const stereo_image *image);

/* Multiplies an 8-bit image by 257. */
stereo_image widen_image(const stereo_image *image, uint16_t *out);

/* Of 8- or 16-bit samples, which keep their type. Colour gives its BT.601 luma. A Bayer mosaic
 * gives (R + 2 G + B) / 4 at each pixel, by weights of 1, 2, 1 in each direction. */
stereo_image convert_to_grey(const stereo_image *image, void *out);

/* Of an 8-bit image with 3 or 4 channels. */
bool has_colour(const stereo_image *image);
stereo_image convert_to_rgb(const stereo_image *image, uint8_t *out);

#endif
