/* The edge-aware median. Lanes are pixels. Each pair of taps is compared once, and the one that
 * ranks higher takes the other's weight; ties may go either way, as both hold the same value. */
#ifndef STEREO_CPU_KERNELS_MEDIAN_H
#define STEREO_CPU_KERNELS_MEDIAN_H

#include "cpu/kernels/edges.h"

enum {
    TAPS = 9
};

_Static_assert((int)MEDIAN_FIRST_SPACING <= EDGE_MARGIN, "taps must stay within the edge copies");

INLINE u16v weighted_median(const i16v values[TAPS], const i16v weights[TAPS]) {
    /* The weight at or below each tap, less half of the total. */
    i16v excess[TAPS], total = {0};
    for (int i = 0; i < TAPS; i++)
        total += weights[i];
    for (int i = 0; i < TAPS; i++)
        excess[i] = weights[i] - ((total + 1) >> 1);
    u16v median = splat16(UINT16_MAX);
#pragma GCC unroll 9
    for (int i = 0; i < TAPS; i++) {
#pragma GCC unroll 9
        for (int j = i + 1; j < TAPS; j++) {
            const i16v higher = values[i] > values[j];
            excess[i] += weights[j] & higher;
            excess[j] += weights[i] & ~higher;
        }
        median = min16(median, flip_sign((u16v)values[i]) | (u16v)(excess[i] >> 15));
    }
    return flip_sign(median);
}

INLINE i16v tap_weight(u16v intensity, u16v centre, i16v measured) {
    const u16v contrast = (u16v)distance8((u8v)intensity, (u8v)centre);
    const u16v likeness =
        MEDIAN_LIKENESS - min16(contrast, splat16(MEDIAN_LIKENESS - MEDIAN_LEAST_LIKENESS));
    return (i16v)if_equal16((u16v)measured, splat16(STEREO_FIXED_INVALID), likeness,
                            likeness * MEDIAN_MEASURED_FACTOR);
}

static void median_row(extent size, grey_image left, dense_maps maps, int spacing, int y,
                       int16_t *out) {
    for (int x = 0; x < size.width; x += LANES16) {
        edge_copy room[3];
        i16v values[TAPS], weights[TAPS];
        const u16v centre = load_widened(image_at(size, left, x, y, room[0]));
        for (int j = -1, tap = 0; j <= 1; j++) {
            const uint8_t *image = image_at(size, left, x, y + j * spacing, room[0]);
            const int16_t *measured = map_at(size, maps.measured, x, y + j * spacing, room[1]);
            const int16_t *current = map_at(size, maps.current, x, y + j * spacing, room[2]);
            for (int i = -1; i <= 1; i++, tap++) {
                values[tap] = (i16v)load16(current + i * spacing);
                weights[tap] = tap_weight(load_widened(image + i * spacing), centre,
                                          (i16v)load16(measured + i * spacing));
            }
        }
        const u16v median = weighted_median(values, weights);
        store_within(out + x, &median, size.width - x, sizeof *out);
    }
}

#endif
