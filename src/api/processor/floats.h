/* From floating-point samples on any scale to 16-bit ones. */
#ifndef STEREO_API_PROCESSOR_FLOATS_H
#define STEREO_API_PROCESSOR_FLOATS_H

#include <stereo/image.h>

/* The 16-bit sample is (value - offset) x gain, rounded. */
typedef struct float_scale {
    double offset, gain;
} float_scale;

#define FLOAT_SCALE_NONE ((float_scale){0, 1})

/* One scale for those of the two views that hold floats. Pictures from 0 to 1, to 255 or to 65535
 * become the integers that they were made from. */
float_scale choose_float_scale(const stereo_image views[2]);

/* Values out of range saturate, and NaN becomes 0. */
stereo_image quantise_floats(const stereo_image *image, float_scale scale, uint16_t *out);

#endif
