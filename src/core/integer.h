/* Small integer helpers. */
#ifndef STEREO_CORE_INTEGER_H
#define STEREO_CORE_INTEGER_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

static inline int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static inline int round_up(int value, int multiple) {
    return divide_up(value, multiple) * multiple;
}

#endif
