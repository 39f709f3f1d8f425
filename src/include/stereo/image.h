/* A picture in memory, as cameras, codecs and other libraries hold it. */
#ifndef STEREO_IMAGE_H
#define STEREO_IMAGE_H

#include <stddef.h>
#include <stdint.h>

typedef enum stereo_layout {
    STEREO_LAYOUT_GREY = 0,
    STEREO_LAYOUT_RGB = 1, /* interleaved, like the next three */
    STEREO_LAYOUT_BGR = 2,
    STEREO_LAYOUT_RGBA = 3, /* alpha is ignored */
    STEREO_LAYOUT_BGRA = 4,
    STEREO_LAYOUT_BAYER_RGGB = 5, /* a mosaic, named by its first 2x2 pixels in reading order */
    STEREO_LAYOUT_BAYER_BGGR = 6,
    STEREO_LAYOUT_BAYER_GRBG = 7,
    STEREO_LAYOUT_BAYER_GBRG = 8
} stereo_layout;

typedef enum stereo_sample {
    STEREO_SAMPLE_UINT8 = 0,
    STEREO_SAMPLE_UINT16 = 1, /* in the host's byte order; any number of the bits may be used */
    STEREO_SAMPLE_FLOAT = 2   /* on any scale */
} stereo_sample;

typedef struct stereo_image {
    uint32_t size; /* the struct's sizeof */
    int width, height;
    stereo_layout layout;
    stereo_sample sample;
    const void *pixels;
    size_t stride; /* bytes from row to row; 0: packed */
} stereo_image;

#endif
