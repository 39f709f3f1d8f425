/* The layers that make features. A lane of 32 bits is a pixel's word. Rows are written in whole
 * vectors; only the convolutions, which alone are read with margins, keep the excess zero. */
#ifndef STEREO_CPU_KERNELS_NETWORK_FEATURES_H
#define STEREO_CPU_KERNELS_NETWORK_FEATURES_H

#include "cpu/kernels.h"

enum {
    TILE_VECTORS = 2
};

_Static_assert((TILE_VECTORS * LANES32) <= TENSOR_MARGIN, "a tile must end within its plane");

INLINE uint32_t *result_plane(const layer_job *job, int y, int word) {
    return job->workspace + tensor_plane(job->result, y, word);
}

/* The row is clamped. */
INLINE const uint32_t *input_plane(const layer_job *job, int input, int y, int word) {
    const tensor *from = job->inputs[input];
    return job->workspace + tensor_plane(from, clamp_int(y, 0, from->size.height - 1), word);
}

INLINE i32v columns_from(int x) {
    return (i32v)lane_numbers32() + x;
}

INLINE i32v clamp_signed(i32v values, int low, int high) {
    const u32v raised = (u32v)values ^ 0x80000000;
    const u32v floor = splat32((uint32_t)low ^ 0x80000000);
    return (i32v)(min32(max32(raised, floor), splat32((uint32_t)high ^ 0x80000000)) ^ 0x80000000);
}

INLINE u32v in_channel(i32v values, int channel) {
    return ((u32v)values & 0xff) << 8 * channel;
}

/* Companding, for each byte's difference times CONTRAST_GAIN. */
INLINE u8v contrasts_of(u8v taps, u8v centres) {
    _Static_assert(CONTRAST_GAIN == 16, "the three slopes are written out for this gain");
    const u8v size = distance8(taps, centres), negative = (u8v)(taps < centres);
    const u8v steep = (u8v)((u16v)min8(size, splat8(15)) << 4);
    const u8v middle = (u8v)((u16v)min8(size, splat8(31)) << 2) + 24;
    const u8v fitted = min8(min8(steep, middle), (min8(size, splat8(136)) + 118) >> 1);
    return (fitted ^ negative) - negative;
}

static void contrast_row(const layer_job *job, int y, uint32_t *scratch) {
    enum {
        SIDE = 2 * CONTRAST_RADIUS + 1,
        CENTRE = SIDE * SIDE / 2
    };
    const int width = job->size.width, pitch = job->result->pitch;
    for (int i = 0; i < SIDE; i++) {
        const int source = clamp_int(y + i - CONTRAST_RADIUS, 0, job->size.height - 1);
        const uint8_t *restrict pixels = job->image.pixels + source * job->image.stride;
        uint32_t *restrict row = scratch + i * pitch + CONTRAST_RADIUS;
        for (int x = 0; x < width; x++)
            row[x] = pixels[x];
        for (int x = 1; x <= CONTRAST_RADIUS; x++)
            row[-x] = pixels[0], row[width - 1 + x] = pixels[width - 1];
    }
    uint32_t *out = result_plane(job, y, 0);
    for (int x = 0; x < width; x += LANES32) {
        const u32v centres =
            load32(scratch + CONTRAST_RADIUS * (pitch + 1) + x) * (uint32_t)0x01010101;
#pragma GCC unroll 6
        for (int word = 0; word < SIDE * SIDE / WORD_CHANNELS; word++) {
            u32v taps = {0};
#pragma GCC unroll 4
            for (int i = 0; i < WORD_CHANNELS; i++) {
                const int channel = word * WORD_CHANNELS + i, tap = channel + (channel >= CENTRE);
                taps |= load32(scratch + tap / SIDE * pitch + tap % SIDE + x) << 8 * i;
            }
            store32(out + word * pitch + x, (u32v)contrasts_of((u8v)taps, (u8v)centres));
        }
    }
}

/* The planes that a row of a convolution reads, in the order of its weights. */
static int list_taps(const layer_job *job, int y, const uint32_t **taps) {
    const int spacing = job->layer->spacing, radius = spacing > 0;
    int count = 0;
    for (int row = y - spacing, i = -radius; i <= radius; i++, row += spacing)
        for (int dx = -radius; dx <= radius; dx++)
            for (int input = 0; input < job->layer->input_count; input++)
                for (int word = 0; word < job->inputs[input]->words; word++)
                    taps[count++] = contains(job->result->size, 0, row)
                                        ? input_plane(job, input, row, word) + dx * spacing
                                        : job->workspace + TENSOR_MARGIN;
    return count;
}

/* One word's channels, for a tile of pixels. */
typedef struct tile_sums {
    i32v of[WORD_CHANNELS][TILE_VECTORS];
} tile_sums;

INLINE tile_sums convolve_tile(const layer_job *job, const uint32_t *const *taps, int count, int x,
                               int word) {
    const int channels = job->layer->words * WORD_CHANNELS, first = word * WORD_CHANNELS;
    const uint32_t *shifts = NETWORK_WEIGHTS + job->layer->weights + channels + first;
    const uint32_t *weights = shifts + channels;
    tile_sums sums;
#pragma GCC unroll 8
    for (int i = 0; i < WORD_CHANNELS * TILE_VECTORS; i++)
        sums.of[i / TILE_VECTORS][i % TILE_VECTORS] =
            (i32v){0} + job->biases[first + i / TILE_VECTORS];
    for (int tap = 0; tap < count; tap++, weights += channels) {
#pragma GCC unroll 8
        for (int i = 0; i < WORD_CHANNELS * TILE_VECTORS; i++) {
            const int channel = i / TILE_VECTORS, vector = i % TILE_VECTORS;
            const u8v features = load8(taps[tap] + x + vector * LANES32) ^ FEATURE_OFFSET;
            sums.of[channel][vector] =
                add_dots(sums.of[channel][vector], features, (u8v)splat32(weights[channel]));
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < WORD_CHANNELS * TILE_VECTORS; i++)
        sums.of[i / TILE_VECTORS][i % TILE_VECTORS] >>= (int)shifts[i / TILE_VECTORS];
    return sums;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void convolution_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const uint32_t *taps[MAX_FAN_IN_WORDS];
    const int count = list_taps(job, y, taps), width = job->result->size.width;
    const int lowest = job->layer->kind == LAYER_RELU ? 0 : -FEATURE_LIMIT;
    uint32_t *out = result_plane(job, y, 0);
    for (int x = 0; x < width; x += TILE_VECTORS * LANES32)
        for (int word = 0; word < job->layer->words; word++) {
            const tile_sums sums = convolve_tile(job, taps, count, x, word);
#pragma GCC unroll 2
            for (int vector = 0; vector < TILE_VECTORS; vector++) {
                const int at = x + vector * LANES32;
                u32v packed = {0};
#pragma GCC unroll 4
                for (int i = 0; i < WORD_CHANNELS; i++)
                    packed |=
                        in_channel(clamp_signed(sums.of[i][vector], lowest, FEATURE_LIMIT), i);
                store32(out + word * job->result->pitch + at,
                        packed & (u32v)(columns_from(at) < width));
            }
        }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void signs_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const uint32_t *taps[MAX_FAN_IN_WORDS];
    const int count = list_taps(job, y, taps);
    uint32_t *out = job->descriptors[job->view] + y * job->descriptor_pitch;
    for (int x = 0; x < job->size.width; x += TILE_VECTORS * LANES32) {
        u32v bits[TILE_VECTORS] = {0};
        for (int word = 0; word < job->layer->words; word++) {
            const tile_sums sums = convolve_tile(job, taps, count, x, word);
#pragma GCC unroll 8
            for (int i = 0; i < WORD_CHANNELS * TILE_VECTORS; i++) {
                u32v *own = &bits[i % TILE_VECTORS];
                *own = *own >> 1 | ((u32v)sums.of[i / TILE_VECTORS][i % TILE_VECTORS] & 0x80000000);
            }
        }
        memcpy(out + x, bits, sizeof bits);
    }
}

/* The rounded mean of each byte. None is over 127, so two add up without a carry. */
INLINE uint32_t mean_of_words(uint32_t first_pair, uint32_t second_pair) {
    const uint32_t even = (first_pair & 0x00ff00ff) + (second_pair & 0x00ff00ff) + 0x00020002;
    const uint32_t odd = (first_pair >> 8 & 0x00ff00ff) + (second_pair >> 8 & 0x00ff00ff);
    return (even >> 2 & 0x00ff00ff) | ((odd + 0x00020002) << 6 & 0xff00ff00);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void shrink_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    const int pairs = job->inputs[0]->size.width / 2;
    for (int word = 0; word < job->layer->words; word++) {
        const uint32_t *upper = input_plane(job, 0, 2 * y, word);
        const uint32_t *lower = input_plane(job, 0, 2 * y + 1, word);
        uint32_t *restrict out = result_plane(job, y, word);
        for (int x = 0; x < pairs; x++)
            out[x] =
                mean_of_words(upper[2 * x] + upper[2 * x + 1], lower[2 * x] + lower[2 * x + 1]);
        if (pairs < job->result->size.width)
            out[pairs] = mean_of_words(2 * upper[2 * pairs], 2 * lower[2 * pairs]);
    }
}

INLINE void double_words(const uint32_t *restrict from, int count, uint32_t *restrict to) {
    for (int x = 0; x < count; x++)
        to[2 * x] = to[2 * x + 1] = from[x];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a layer_kernel */
static void enlarge_row(const layer_job *job, int y, uint32_t *scratch) {
    (void)scratch;
    for (int word = 0; word < job->layer->words; word++)
        double_words(input_plane(job, 0, y / 2, word), job->inputs[0]->size.width,
                     result_plane(job, y, word));
}

static void split_bytes(const uint32_t *restrict words, int width, uint8_t *restrict planes,
                        size_t stride) {
    for (int plane = 0; plane < CENSUS_BYTES; plane++, planes += stride)
        for (int x = 0; x < width; x++)
            planes[x] = (uint8_t)(words[x] >> 8 * (CENSUS_BYTES - 1 - plane));
}

#endif
