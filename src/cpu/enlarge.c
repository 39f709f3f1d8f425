/* Enlarges the results of a rescaling. */
#include <stdlib.h>
#include <string.h>

#include "cpu/rescale.h"

enum {
    SURFACE_STEP = 2 * STEREO_FIXED_SCALE, /* the most between small pixels of one surface */
    SIMILAR_INTENSITY = 8,
    ROUNDING_BIAS = 1 << 20 /* makes any enlarged value positive */
};

/* Along one axis: the small pixel that holds a full one, and the next nearest. */
typedef struct taps {
    int at[2], weight[2]; /* the weights sum to twice the scale */
} taps;

static taps taps_at(int block, int phase, int scale, int small_length) {
    const int offset = 2 * phase + 1 - scale;
    const int other = clamp_int(offset < 0 ? block - 1 : block + 1, 0, small_length - 1);
    return (taps){{block, other}, {2 * scale - abs(offset), abs(offset)}};
}

typedef struct enlarged_pixel {
    int disparity;
    size_t source; /* the small pixel whose confidence it takes */
} enlarged_pixel;

/* Chooses among the four nearest small pixels by distance and likeness of intensity, so that edges
 * follow the full view, and interpolates over the chosen one's surface. */
static enlarged_pixel interpolate_at_edge(const rescaling *self, taps across, taps down,
                                          int intensity) {
    const int16_t *map = self->small.disparity;
    size_t pixels[4];
    int weights[4], chosen = 0, chosen_unlikeness = 0;
    for (int i = 0; i < 4; i++) {
        pixels[i] = (size_t)down.at[i / 2] * self->small_size.width + across.at[i % 2];
        weights[i] = down.weight[i / 2] * across.weight[i % 2];
        const int step = self->small_inputs[pixels[i]] - intensity;
        const int unlikeness = SIMILAR_INTENSITY * SIMILAR_INTENSITY + step * step;
        if (i == 0 || (map[pixels[i]] != STEREO_FIXED_INVALID &&
                       weights[i] * chosen_unlikeness > weights[chosen] * unlikeness))
            chosen = i, chosen_unlikeness = unlikeness;
    }
    const int least = map[pixels[chosen]] - SURFACE_STEP;
    int sum = 0, total = 0;
    for (int i = 0; i < 4; i++)
        if (abs(map[pixels[i]] - map[pixels[chosen]]) <= SURFACE_STEP) {
            sum += weights[i] * (map[pixels[i]] - least);
            total += weights[i];
        }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the chosen one has a weight */
    const int above_least = (self->scale * sum + total / 2) / total;
    return (enlarged_pixel){self->scale * least + above_least, pixels[chosen]};
}

/* Part of the full row y, from the start of a block. */
typedef struct stretch {
    int y, first_block, blocks;
    taps down;
    int16_t sources[2][BLOCKS_AT_ONCE + 2]; /* the small rows, with a neighbour at each end */
    int16_t disparity[BLOCKS_AT_ONCE * STEREO_MAX_DOWNSCALE];
    uint8_t confidence[BLOCKS_AT_ONCE * STEREO_MAX_DOWNSCALE];
} stretch;

static void load_sources(const rescaling *self, stretch *part) {
    const int width = self->small_size.width, first = part->first_block;
    for (int i = 0; i < 2; i++) {
        const int16_t *row =
            (const int16_t *)self->small.disparity + (size_t)part->down.at[i] * width;
        part->sources[i][0] = row[max_int(first - 1, 0)];
        memcpy(&part->sources[i][1], row + first, part->blocks * sizeof *row);
        part->sources[i][part->blocks + 1] = row[min_int(first + part->blocks, width - 1)];
    }
}

static int16_t within_range(const rescaling *self, int disparity) {
    return (int16_t)clamp_int(disparity, self->limits.lowest, self->limits.highest);
}

/* Takes the whole stretch for one surface, which vectorises. */
SPECIALISED void interpolate_bilinearly(const rescaling *self, int scale, stretch *restrict part) {
    int columns[BLOCKS_AT_ONCE + 2] = {0};
    for (int i = 0; i < part->blocks + 2; i++)
        columns[i] = (int16_t)part->down.weight[0] * part->sources[0][i] +
                     (int16_t)part->down.weight[1] * part->sources[1][i];
    for (int block = 0; block < part->blocks; block++)
        for (int phase = 0; phase < scale; phase++) {
            const taps across = taps_at(1, phase, scale, 3);
            const int sum = across.weight[0] * columns[block + 1] +
                            across.weight[1] * columns[block + across.at[1]];
            /* The weights sum to 4 scale^2, and the disparity grows with the scale. */
            const unsigned biased = sum + 2 * scale + 4 * scale * ROUNDING_BIAS;
            part->disparity[block * scale + phase] =
                within_range(self, (int)(biased / (4 * scale)) - ROUNDING_BIAS);
        }
    if (!self->small.confidence)
        return;
    const uint8_t *confidence = self->small.confidence +
                                (size_t)part->down.at[0] * self->small_size.width +
                                part->first_block;
    for (int block = 0; block < part->blocks; block++)
        for (int phase = 0; phase < scale; phase++)
            part->confidence[block * scale + phase] = confidence[block];
}

static void find_edges(const stretch *part, bool *restrict is_at_edge) {
    for (int block = 0; block < part->blocks; block++) {
        int lowest = INT16_MAX, highest = INT16_MIN;
        for (int i = 0; i < 6; i++) {
            lowest = min_int(lowest, part->sources[i / 3][block + i % 3]);
            highest = max_int(highest, part->sources[i / 3][block + i % 3]);
        }
        is_at_edge[block] = (lowest == STEREO_FIXED_INVALID) | (highest - lowest > SURFACE_STEP);
    }
}

/* A hole keeps its block, and its confidence of 0. */
static void redo_edge(const rescaling *self, int block, stretch *restrict part) {
    const grey_image left = {self->full.left, self->full.left_stride};
    const int scale = self->scale, x = part->first_block + block;
    for (int phase = 0; phase < scale; phase++) {
        const int at = block * scale + phase;
        if (part->sources[0][block + 1] == STEREO_FIXED_INVALID) {
            part->disparity[at] = STEREO_FIXED_INVALID;
            continue;
        }
        const enlarged_pixel found =
            interpolate_at_edge(self, taps_at(x, phase, scale, self->small_size.width), part->down,
                                clamped_pixel(self->full_size, left, x * scale + phase, part->y));
        part->disparity[at] = within_range(self, found.disparity);
        if (self->small.confidence)
            part->confidence[at] = self->small.confidence[found.source];
    }
}

static void deliver(const rescaling *self, stretch *restrict part) {
    const stereo_frame *full = &self->full;
    const int x = part->first_block * self->scale, y = part->y;
    const int length = min_int(part->blocks * self->scale, self->full_size.width - x);
    for (int i = 0; full->mask && i < length; i++)
        if (!full->mask[y * full->mask_stride + x + i]) {
            part->disparity[i] = STEREO_FIXED_INVALID;
            part->confidence[i] = 0;
        }
    void *row = (char *)full->disparity + y * full->disparity_stride;
    if (self->format == STEREO_OUTPUT_FLOAT)
        self->kernels->float_row(part->disparity, length, (float *)row + x);
    else
        memcpy((int16_t *)row + x, part->disparity, length * sizeof *part->disparity);
    if (full->confidence)
        memcpy(full->confidence + y * full->confidence_stride + x, part->confidence, length);
}

SPECIALISED void enlarge_row(const rescaling *self, int scale, int y) {
    const int width = self->small_size.width;
    stretch part;
    part.y = y;
    part.down = taps_at(y / scale, y % scale, scale, self->small_size.height);
    for (part.first_block = 0; part.first_block < width; part.first_block += BLOCKS_AT_ONCE) {
        bool is_at_edge[BLOCKS_AT_ONCE];
        part.blocks = min_int(width - part.first_block, BLOCKS_AT_ONCE);
        load_sources(self, &part);
        interpolate_bilinearly(self, scale, &part);
        find_edges(&part, is_at_edge);
        for (int block = 0; block < part.blocks; block++)
            if (is_at_edge[block])
                redo_edge(self, block, &part);
        deliver(self, &part);
    }
}

void enlarge_results(void *context, span rows, int worker) {
    (void)worker;
    const rescaling self = *(const rescaling *)context; /* a copy, which no store can change */
    for (int y = rows.begin; y < rows.end; y++)
        if (self.scale == 2)
            enlarge_row(&self, 2, y);
        else if (self.scale == 4)
            enlarge_row(&self, 4, y);
        else
            enlarge_row(&self, self.scale, y);
}
