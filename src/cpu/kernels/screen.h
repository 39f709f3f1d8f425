/* The screen of one row. A group of the texture test is a 64-bit lane. */
#ifndef STEREO_CPU_KERNELS_SCREEN_H
#define STEREO_CPU_KERNELS_SCREEN_H

#include "core/screen.h"
#include "cpu/kernels.h"
#include "cpu/vector.h"

_Static_assert(TEXTURE_GROUP == sizeof(uint64_t), "a group must fill a lane");

INLINE void drop_pixels(int16_t *map, int count) {
    for (int i = 0; i < count; i++)
        map[i] = STEREO_FIXED_INVALID;
}

/* For the ends of a row. */
INLINE void drop_blank_group(const uint8_t *row, int x, int width, int least, int16_t *map) {
    int darkest = row[x], brightest = row[x];
    const int end = min_int(x + 2 * TEXTURE_GROUP, width);
    for (int i = max_int(x - TEXTURE_GROUP, 0); i < end; i++) {
        darkest = min_int(darkest, row[i]);
        brightest = max_int(brightest, row[i]);
        if (brightest - darkest >= least)
            return;
    }
    drop_pixels(map + x, min_int(TEXTURE_GROUP, width - x));
}

INLINE u64v lowest_in_groups(u8v bytes) {
    for (int shift = 32; shift >= 8; shift /= 2)
        bytes = min8(bytes, (u8v)((u64v)bytes >> shift));
    return (u64v)bytes & UINT8_MAX;
}

INLINE void drop_blank_groups(const uint8_t *pixels, int least, int16_t *map) {
    const u8v before = load8(pixels - TEXTURE_GROUP), after = load8(pixels + TEXTURE_GROUP);
    /* Nearly every vector ends here: each of its groups has a step that is large enough. */
    const u8v steps = distance8(before, after);
    const u64v large = (u64v)(steps ^ min8(steps, splat8(least - 1)));
    if (!equal_bits16((u16v)(large == 0), splat16(UINT16_MAX)))
        return;
    const u8v own = load8(pixels);
    const u64v texture = UINT8_MAX - lowest_in_groups(min8(~own, min8(~before, ~after))) -
                         lowest_in_groups(min8(own, min8(before, after)));
    for (int group = 0; group < LANES8 / TEXTURE_GROUP; group++)
        if (texture[group] < (uint64_t)least)
            drop_pixels(map + group * TEXTURE_GROUP, TEXTURE_GROUP);
}

INLINE void drop_blank(const uint8_t *row, int width, int least, int16_t *map) {
    const int last_vector = (width - TEXTURE_GROUP - LANES8) / TEXTURE_GROUP * TEXTURE_GROUP;
    int x = TEXTURE_GROUP;
    drop_blank_group(row, 0, width, least, map);
    for (; last_vector >= TEXTURE_GROUP && x < last_vector + LANES8; x += LANES8) {
        x = min_int(x, last_vector);
        drop_blank_groups(row + x, least, map + x);
    }
    for (; x < width; x += TEXTURE_GROUP)
        drop_blank_group(row, x, width, least, map);
}

static void screen_row(const stereo_params *params, const uint8_t *row, int width, int16_t *map) {
    if (params->min_texture)
        drop_blank(row, width, params->min_texture, map);
    if (!params->range_check)
        return;
    const int highest = screen_highest(params);
    for (int x = 0; x < width; x++)
        map[x] = (int16_t)(map[x] > highest ? STEREO_FIXED_INVALID : map[x]);
}

/* Loops that the compiler vectorises where the step is 1. */
INLINE void drop_zeros(const uint8_t *restrict mask, size_t step, int width, int16_t *restrict map,
                       uint8_t *restrict confidence) {
    for (int x = 0; x < width; x++) {
        const int16_t disparity = map[x];
        map[x] = (int16_t)(mask[x * step] ? disparity : STEREO_FIXED_INVALID);
    }
    for (int x = 0; confidence && x < width; x++)
        confidence[x] &= -(mask[x * step] != 0);
}

static void drop_masked(const uint8_t *mask, size_t step, int width, int16_t *map,
                        uint8_t *confidence) {
    if (step == 1)
        drop_zeros(mask, 1, width, map, confidence);
    else
        drop_zeros(mask, step, width, map, confidence);
}

#endif
