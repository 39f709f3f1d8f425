/* The temporal filter of one row, in two passes. The first works on bytes, and ends the lives of
 * pixels whose surroundings have changed. The second is a loop that the compiler vectorises. */
#ifndef STEREO_CPU_KERNELS_TEMPORAL_H
#define STEREO_CPU_KERNELS_TEMPORAL_H

#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/vector.h"

/* A row of the left image, in this frame and in the last. */
typedef struct watched_row {
    const uint8_t *now, *before;
} watched_row;

INLINE watched_row watched_row_at(const history *kept, grey_image left, int y) {
    y = clamp_int(y, 0, kept->size.height - 1);
    return (watched_row){left.pixels + y * left.stride,
                         history_row_at(kept->earlier, kept->size.width, y).intensity};
}

INLINE bool is_steady(watched_row row, int x) {
    return abs(row.now[x] - row.before[x]) <= TEMPORAL_NOISE;
}

/* 255 less the difference, so that the lowest is the largest change. */
INLINE u8v steadiness(watched_row row, int x) {
    return ~distance8(load8(row.now + x), load8(row.before + x));
}

INLINE u8v corner_steadiness(watched_row row, int x) {
    return min8(steadiness(row, x - TEMPORAL_RADIUS), steadiness(row, x + TEMPORAL_RADIUS));
}

INLINE void keep_steady_lives(const history *kept, grey_image left, int y, uint8_t *lives) {
    const int width = kept->size.width, last_vector = width - TEMPORAL_RADIUS - LANES8;
    const uint8_t *earlier = history_row_at(kept->earlier, width, y).life;
    const watched_row above = watched_row_at(kept, left, y - TEMPORAL_RADIUS);
    const watched_row middle = watched_row_at(kept, left, y);
    const watched_row below = watched_row_at(kept, left, y + TEMPORAL_RADIUS);
    for (int x = 0; x < width;) {
        if (x >= TEMPORAL_RADIUS && x < width - TEMPORAL_RADIUS && last_vector >= TEMPORAL_RADIUS) {
            x = min_int(x, last_vector);
            const u8v least = min8(steadiness(middle, x),
                                   min8(corner_steadiness(above, x), corner_steadiness(below, x)));
            store8(lives + x, load8(earlier + x) & (u8v)(least >= UINT8_MAX - TEMPORAL_NOISE));
            x += LANES8;
        } else {
            const int first = max_int(x - TEMPORAL_RADIUS, 0);
            const int last = min_int(x + TEMPORAL_RADIUS, width - 1);
            const bool steady = is_steady(middle, x) && is_steady(above, first) &&
                                is_steady(above, last) && is_steady(below, first) &&
                                is_steady(below, last);
            lives[x] = steady ? earlier[x] : 0;
            x++;
        }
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

static void temporal_row(const history *kept, grey_image left, int y, int16_t *map) {
    const int width = kept->size.width;
    const history_row later = history_row_at(kept->later, width, y);
    keep_steady_lives(kept, left, y, later.life);
    merge_with_earlier(width, history_row_at(kept->earlier, width, y).disparity, later.life, map);
    memcpy(later.disparity, map, width * sizeof *map);
    memcpy(later.intensity, left.pixels + y * left.stride, width);
}

#endif
