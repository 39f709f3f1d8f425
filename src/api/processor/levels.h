/* Which 16-bit values become the 256 grey levels that are matched. */
#ifndef STEREO_API_PROCESSOR_LEVELS_H
#define STEREO_API_PROCESSOR_LEVELS_H

#include <stdbool.h>

#include <stereo/image.h>

/* The level of a sample is ((sample << shift) - low) x 256 / span, within 0 to 255. */
typedef struct levels {
    int bits;      /* the significant ones */
    int low, span; /* shared by the views; span is at least 256 */
    int shift[2];  /* moves a view in the low bits up to one in the high bits */
} levels;

/* Working memory for choose_levels. */
typedef struct histograms {
    uint32_t counts[2][UINT16_MAX + 1];
} histograms;

static inline levels top_bits(int bits) {
    return (levels){.bits = bits, .span = 1 << bits};
}

/* Takes two 16-bit grey views. `stated_bits` is what their source claims, or 0. Returns whether
 * they have contrast enough for the choice to hold for later frames. */
bool choose_levels(const stereo_image views[2], int stated_bits, histograms *work, levels *chosen);

/* Whether the levels keep at least half of such views' samples from clipping. */
bool levels_fit(const levels *self, const stereo_image views[2]);

/* Of a 16-bit image of any layout, for view 0 or 1. */
stereo_image apply_levels(const levels *self, int view, const stereo_image *image, uint8_t *out);

#endif
