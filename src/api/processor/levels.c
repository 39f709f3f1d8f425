/* Ordinary pictures are matched by the top 8 of their significant bits, as their 8-bit copies would
 * be. Data that those bits would flatten, as from a thermal camera, is stretched instead. */
#include "api/processor/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/processor/pixels.h"
#include "core/integer.h"

enum {
    LEVELS = 256,
    PIXELS_PER_OUTLIER = 500, /* so few may lie beyond the limits, as hot pixels do, and clip */
    METADATA_ROWS = 4,        /* cameras put up to so many above or below the picture */
    FEWEST_LEVELS = 64,       /* data that the top bits would leave fewer is stretched */
    FEWEST_BULK_LEVELS = 8,   /* a hot object that leaves the rest of the scene fewer is clipped */
    LEAST_CONTRAST = 32,      /* a narrower spread of values may be a blank frame's noise */
    MIN_SHIFT = 2,            /* views closer in brightness than this differ only in exposure */
    MAX_SHIFT = 8,
    SPARSE_ROWS = 16 /* how many rows a quick look at a view takes */
};

/* Of a view's picture: without the rows that may be metadata, and without 0 and 65535, which also
 * mark borders and missing data. All 0 if nothing is left. */
typedef struct spread {
    int low, median, high;
    int bulk_high; /* leaves out the brightest twentieth */
} spread;

static void count_rows(const stereo_image *view, int first, int end, uint32_t *counts) {
    for (int y = first; y < end; y++) {
        const uint16_t *row = image_row(view, y);
        for (int x = 0; x < view->width; x++)
            counts[row[x]]++;
    }
}

/* The value at this rank among the samples above 0. */
static int value_at_rank(const uint32_t *counts, size_t rank) {
    int value = 1;
    for (size_t seen = counts[value]; seen <= rank;)
        seen += counts[++value];
    return value;
}

/* Leaves the histogram of the whole view in `counts`. */
static spread measure_view(const stereo_image *view, uint32_t *counts) {
    const int margin = min_int(METADATA_ROWS, view->height / 4), end = view->height - margin;
    count_rows(view, margin, end, counts);
    const size_t total = (size_t)view->width * (end - margin) - counts[0] - counts[UINT16_MAX];
    const size_t outliers = total / PIXELS_PER_OUTLIER;
    spread found = {0};
    if (total)
        found = (spread){value_at_rank(counts, outliers), value_at_rank(counts, total / 2),
                         value_at_rank(counts, total - 1 - outliers),
                         value_at_rank(counts, total - 1 - total / 20)};
    count_rows(view, 0, margin, counts);
    count_rows(view, end, view->height, counts);
    return found;
}

static const uint16_t *sparse_row(const stereo_image *view, int index) {
    return image_row(view, (2 * index + 1) * view->height / (2 * SPARSE_ROWS));
}

/* The sum of the differences between neighbours, with outliers clipped. */
static uint64_t measure_texture(const stereo_image *view, spread limits) {
    uint64_t sum = 0;
    for (int i = 0; i < SPARSE_ROWS; i++) {
        const uint16_t *row = sparse_row(view, i);
        for (int x = 1; x < view->width; x++)
            sum += abs(clamp_int(row[x], limits.low, limits.high) -
                       clamp_int(row[x - 1], limits.low, limits.high));
    }
    return sum;
}

/* One view may fill the low bits of its samples and the other the high ones. That scales texture
 * and brightness alike, whereas glare adds brightness alone. */
static void find_shift(const stereo_image views[2], const spread spreads[2], int shift[2]) {
    const int dark = spreads[1].median < spreads[0].median, bright = !dark;
    if (!spreads[dark].median)
        return;
    const double ratio = (double)spreads[bright].median / spreads[dark].median;
    const int stops = min_int((int)lround(log2(ratio)), MAX_SHIFT);
    if (stops >= MIN_SHIFT && measure_texture(&views[bright], spreads[bright]) >=
                                  measure_texture(&views[dark], spreads[dark]) << (stops - 1))
        shift[dark] = stops;
}

/* From 8 to 16. */
static int bits_to_hold(int value) {
    return min_int(32 - __builtin_clz((unsigned)value | UINT8_MAX), 16);
}

/* The fewest bits that hold all samples of both views, but for outliers. */
static int significant_bits(const histograms *work, const int shift[2], size_t samples) {
    size_t above = 0;
    for (int bits = 16; bits > 8; bits--) {
        for (int view = 0; view < 2; view++) {
            const int end = bits == 16 ? UINT16_MAX + 1 : 1 << (bits - shift[view]);
            for (int value = 1 << (bits - 1 - shift[view]); value < end; value++)
                above += work->counts[view][value];
        }
        if (above > samples / PIXELS_PER_OUTLIER)
            return bits;
    }
    return 8;
}

static spread join(const spread spreads[2], const int shift[2]) {
    spread both = {.low = UINT16_MAX};
    for (int view = 0; view < 2; view++) {
        if (!spreads[view].median)
            continue;
        both.low = min_int(both.low, spreads[view].low << shift[view]);
        both.high = clamp_int(spreads[view].high << shift[view], both.high, UINT16_MAX);
        both.bulk_high =
            clamp_int(spreads[view].bulk_high << shift[view], both.bulk_high, UINT16_MAX);
    }
    both.low = min_int(both.low, both.high);
    return both;
}

/* Centres the data, with some room for its tails. One value never gets more than one level. */
static void stretch(levels *self, int low, int span) {
    self->span = span <= LEVELS ? LEVELS : span + span / 4;
    self->low = clamp_int(low - (self->span - span) / 2, 0, UINT16_MAX + 1 - self->span);
}

static void stretch_if_on_offset(levels *self, spread data) {
    const int span = data.high - data.low + 1, bulk = data.bulk_high - data.low + 1;
    if (data.low > span && self->bits > 8 && span * LEVELS / self->span < FEWEST_LEVELS)
        stretch(self, data.low, span);
    if (data.low > FEWEST_BULK_LEVELS * bulk && bulk >= LEAST_CONTRAST &&
        bulk * LEVELS / self->span < FEWEST_BULK_LEVELS)
        stretch(self, data.low, 2 * bulk);
}

bool choose_levels(const stereo_image views[2], int stated_bits, histograms *work, levels *chosen) {
    memset(work, 0, sizeof *work);
    const spread spreads[] = {measure_view(&views[0], work->counts[0]),
                              measure_view(&views[1], work->counts[1])};
    /* 16 bits are the usual container for fewer, so that claim says nothing. */
    const bool trusted = stated_bits && stated_bits < 16;
    int shift[2] = {0, 0};
    if (!trusted)
        find_shift(views, spreads, shift);
    const spread both = join(spreads, shift);

    int bits = trusted ? stated_bits : significant_bits(work, shift, 2 * image_area(&views[0]));
    if (!trusted && both.high && bits_to_hold(both.high) < bits - 1)
        bits = bits_to_hold(both.high); /* a border or metadata set the higher ones */
    *chosen = top_bits(bits);
    memcpy(chosen->shift, shift, sizeof shift);
    stretch_if_on_offset(chosen, both);
    return both.high - both.low >= LEAST_CONTRAST;
}

bool levels_fit(const levels *self, const stereo_image views[2]) {
    int clipped = 0;
    for (int view = 0; view < 2; view++) {
        for (int i = 0; i < SPARSE_ROWS; i++) {
            const uint16_t *row = sparse_row(&views[view], i);
            for (int x = 0; x < views[view].width; x++) {
                const int offset = (row[x] << self->shift[view]) - self->low;
                clipped += row[x] && row[x] != UINT16_MAX && (offset < 0 || offset >= self->span);
            }
        }
    }
    return clipped <= SPARSE_ROWS * views[0].width;
}

stereo_image apply_levels(const levels *self, int view, const stereo_image *image, uint8_t *out) {
    const int count = image_row_samples(image);
    const int shift = self->shift[view], low = self->low, last = self->span - 1;
    const uint32_t gain = (LEVELS << 16) / (uint32_t)self->span; /* exact for the top bits */
    for (int y = 0; y < image->height; y++) {
        const uint16_t *row = image_row(image, y);
        uint8_t *restrict narrow = out + (size_t)y * count;
        for (int i = 0; i < count; i++)
            narrow[i] =
                (uint8_t)((uint32_t)clamp_int((row[i] << shift) - low, 0, last) * gain >> 16);
    }
    return packed_image(image, image->layout, STEREO_SAMPLE_UINT8, out);
}
