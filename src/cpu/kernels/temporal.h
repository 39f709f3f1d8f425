/* The temporal filter of one row, in loops that the compiler vectorises. The first two end the
 * lives of pixels whose surroundings have changed. */
#ifndef STEREO_CPU_KERNELS_TEMPORAL_H
#define STEREO_CPU_KERNELS_TEMPORAL_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    TEMPORAL_TAPS = 2 * TEMPORAL_RADIUS / TEMPORAL_SPACING + 1
};

INLINE uint8_t larger_byte(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* The largest change among each column's taps, with the row's ends repeated. */
INLINE void find_changes(const history *kept, grey_image left, int y, uint8_t *restrict changes) {
    const int width = kept->size.width;
    const uint8_t *now[TEMPORAL_TAPS], *before[TEMPORAL_TAPS];
    for (int j = 0; j < TEMPORAL_TAPS; j++) {
        const int row =
            clamp_int(y - TEMPORAL_RADIUS + j * TEMPORAL_SPACING, 0, kept->size.height - 1);
        now[j] = left.pixels + row * left.stride;
        before[j] = history_row_at(kept->earlier, width, row).intensity;
    }
    for (int x = 0; x < width; x++) {
        uint8_t largest = 0;
#pragma GCC unroll 5
        for (int j = 0; j < TEMPORAL_TAPS; j++) {
            const uint8_t a = now[j][x], b = before[j][x];
            largest = larger_byte(largest, larger_byte(a, b) - (a < b ? a : b));
        }
        changes[x] = largest;
    }
    memset(changes - TEMPORAL_RADIUS, changes[0], TEMPORAL_RADIUS);
    memset(changes + width, changes[width - 1], TEMPORAL_RADIUS);
}

INLINE void keep_steady_lives(int width, const uint8_t *changes, const uint8_t *earlier,
                              uint8_t *restrict lives) {
    for (int x = 0; x < width; x++) {
        uint8_t largest = 0;
#pragma GCC unroll 5
        for (int i = -TEMPORAL_RADIUS; i <= TEMPORAL_RADIUS; i += TEMPORAL_SPACING)
            largest = larger_byte(largest, changes[x + i]);
        lives[x] = earlier[x] & -(largest <= TEMPORAL_NOISE);
    }
}

INLINE void merge_with_earlier(int width, const int16_t *restrict earlier, uint8_t *restrict lives,
                               int16_t *restrict map) {
    for (int x = 0; x < width; x++) {
        const int16_t measured = map[x], remembered = earlier[x], life = lives[x];
        const int16_t high = (int16_t)(measured > remembered ? measured : remembered);
        const int16_t low = (int16_t)(measured > remembered ? remembered : measured);
        const bool agrees = (uint16_t)(high - low) <= TEMPORAL_AGREEMENT;
        const int16_t mean = (int16_t)(measured + (int16_t)(remembered - measured) / 2);
        const bool is_hole = measured == STEREO_FIXED_INVALID;
        const int16_t merged = (int16_t)(is_hole ? remembered : agrees ? mean : measured);
        map[x] = (int16_t)(life ? merged : measured);
        lives[x] = (uint8_t)(is_hole ? life - (life > 0) : TEMPORAL_LIFE);
    }
}

static void temporal_row(const history *kept, grey_image left, int y, int16_t *map, uint8_t *room) {
    const int width = kept->size.width;
    const history_row later = history_row_at(kept->later, width, y);
    const history_row earlier = history_row_at(kept->earlier, width, y);
    find_changes(kept, left, y, room + TEMPORAL_RADIUS);
    keep_steady_lives(width, room + TEMPORAL_RADIUS, earlier.life, later.life);
    merge_with_earlier(width, earlier.disparity, later.life, map);
    memcpy(later.disparity, map, width * sizeof *map);
    memcpy(later.intensity, left.pixels + y * left.stride, width);
}

#endif
