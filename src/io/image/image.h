/* Making stereo_images, and finding their rows. */
#ifndef STEREO_IO_IMAGE_IMAGE_H
#define STEREO_IO_IMAGE_IMAGE_H

#include <stdbool.h>

#include <stereo/io.h>

/* The struct and its packed rows are one block, for stereo_image_free. NULL for lack of memory. */
stereo_image *image_create(int width, int height, stereo_layout layout, stereo_sample sample);

static inline int image_channels(const stereo_image *image) {
    if (image->layout == STEREO_LAYOUT_RGB || image->layout == STEREO_LAYOUT_BGR)
        return 3;
    return image->layout == STEREO_LAYOUT_RGBA || image->layout == STEREO_LAYOUT_BGRA ? 4 : 1;
}

static inline size_t image_sample_bytes(const stereo_image *image) {
    if (image->sample == STEREO_SAMPLE_FLOAT)
        return sizeof(float);
    return image->sample == STEREO_SAMPLE_UINT16 ? 2 : 1;
}

static inline size_t image_pixel_bytes(const stereo_image *image) {
    return (size_t)image_channels(image) * image_sample_bytes(image);
}

static inline size_t image_row_bytes(const stereo_image *image) {
    return (size_t)image->width * image_pixel_bytes(image);
}

static inline size_t image_pixels(const stereo_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* Write only to the rows of an image from image_create. */
static inline void *image_row(const stereo_image *image, int y) {
    const size_t stride = image->stride ? image->stride : image_row_bytes(image);
    return (uint8_t *)image->pixels + (size_t)y * stride;
}

static inline bool size_within_limits(uint64_t width, uint64_t height) {
    return width <= STEREO_MAX_SIDE && height <= STEREO_MAX_SIDE &&
           width * height <= STEREO_MAX_PIXELS;
}

#endif
