/* The temporal filter of one row. Two loops that the compiler vectorises end the lives of pixels
 * whose surroundings have changed, and then the map is merged with what lives on. */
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

/* LANES16 pixels, in place. Disparities are unsigned here, with invalid at 0. */
INLINE void merge_vector(const int16_t *earlier, uint8_t *lives, int16_t *map) {
    const u16v measured = flip_sign(load16(map)), remembered = flip_sign(load16(earlier));
    const u16v life = load_widened(lives), none = {0};
    const u16v above = max16(measured, remembered) - measured;
    const u16v below = measured - min16(measured, remembered);
    const u16v mean = if_at_most16(above | below, splat16(TEMPORAL_AGREEMENT),
                                   measured + above / 2 - below / 2, measured);
    const u16v merged = if_equal16(measured, none, remembered, mean);
    store16((uint16_t *)map, flip_sign(if_equal16(life, none, measured, merged)));
    const u16v left =
        if_equal16(measured, none, max16(life, splat16(1)) - 1, splat16(TEMPORAL_LIFE));
    const half_u8v bytes = __builtin_convertvector(left, half_u8v);
    memcpy(lives, &bytes, sizeof bytes);
}

INLINE void merge_with_earlier(int width, const int16_t *earlier, uint8_t *lives, int16_t *map) {
    int x = 0;
    for (; x + LANES16 <= width; x += LANES16)
        merge_vector(earlier + x, lives + x, map + x);
    const size_t rest = width - x;
    int16_t earlier_end[LANES16] = {0}, map_end[LANES16] = {0};
    uint8_t lives_end[LANES16] = {0};
    merge_vector(memcpy(earlier_end, earlier + x, rest * sizeof *earlier),
                 memcpy(lives_end, lives + x, rest), memcpy(map_end, map + x, rest * sizeof *map));
    memcpy(lives + x, lives_end, rest);
    memcpy(map + x, map_end, rest * sizeof *map);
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
