#ifndef STEREO_FEATURES_GREY_PAIR_H
#define STEREO_FEATURES_GREY_PAIR_H

#include <stereo/stereo.h>

/* Two 8-bit grey images; strides are in bytes. */
typedef struct grey_pair {
    const uint8_t *left, *right;
    size_t left_stride, right_stride;
    int width, height;
} grey_pair;

#endif
