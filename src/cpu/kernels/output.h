/* From the fixed-point map to floats, in a loop that the compiler vectorises. */
#ifndef STEREO_CPU_KERNELS_OUTPUT_H
#define STEREO_CPU_KERNELS_OUTPUT_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

/* On the floats' bits: a compiler may not vectorise float arithmetic behind a condition. */
static void float_row(const int16_t *map, int width, float *restrict out) {
    enum {
        INFINITY_BITS = 0x7f800000
    };
    for (int x = 0; x < width; x++) {
        const float value = (float)map[x] / STEREO_FIXED_SCALE;
        const uint32_t invalid = -(uint32_t)(map[x] == STEREO_FIXED_INVALID);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = (bits & ~invalid) | (INFINITY_BITS & invalid);
        memcpy(&out[x], &bits, sizeof bits);
    }
}

#endif
