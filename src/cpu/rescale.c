#include "cpu/rescale.h"

#include <math.h>
#include <stdlib.h>

enum {
    SURFACE_STEP = 2 * STEREO_FIXED_SCALE, /* the most between small pixels of one surface */
    SIMILAR_INTENSITY = 8
};

/* A block that overhangs the image repeats its edge. */
static int sum_of_block(const rescaling *self, grey_image image, int x, int y) {
    int sum = 0;
    for (int dy = 0; dy < self->scale; dy++)
        for (int dx = 0; dx < self->scale; dx++)
            sum +=
                clamped_pixel(self->full_size, image, x * self->scale + dx, y * self->scale + dy);
    return sum;
}

/* Views take their blocks' means. The mask keeps a block if it keeps any of its pixels. */
void shrink_inputs(void *context, span rows, int worker) {
    (void)worker;
    const rescaling *self = context;
    const stereo_frame *full = &self->full;
    const grey_image views[] = {{full->left, full->left_stride}, {full->right, full->right_stride}};
    const grey_image mask = {full->mask, full->mask_stride};
    const size_t plane = (size_t)pixels_in(self->small_size);
    const int area = self->scale * self->scale;
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = 0; x < self->small_size.width; x++) {
            uint8_t *out = self->small_inputs + clamped_index(self->small_size, x, y);
            for (int i = 0; i < 2; i++)
                out[i * plane] = (uint8_t)((sum_of_block(self, views[i], x, y) + area / 2) / area);
            if (mask.pixels)
                out[2 * plane] = sum_of_block(self, mask, x, y) > 0;
        }
}

/* Along one axis: the small pixel that holds a full one and the next nearest, with their weights.
 */
typedef struct taps {
    int at[2], weight[2];
} taps;

static taps taps_at(int position, int scale, int small_length) {
    const int own = position / scale, offset = 2 * (position % scale) + 1 - scale;
    const int other = clamp_int(offset < 0 ? own - 1 : own + 1, 0, small_length - 1);
    return (taps){{own, other}, {2 * scale - abs(offset), abs(offset)}};
}

/* Chooses among the four nearest small pixels by distance and likeness of intensity, so that edges
 * follow the full view; holes keep their blocks. Returns the chosen one's index, and interpolates
 * over its surface. */
static size_t interpolate(const rescaling *self, taps across, taps down, int intensity,
                          int *disparity) {
    const int16_t *map = self->small.disparity;
    size_t pixels[4];
    int weights[4], chosen = 0, chosen_unlikeness = 0;
    for (int i = 0; i < 4; i++) {
        pixels[i] = (size_t)down.at[i / 2] * self->small_size.width + across.at[i % 2];
        weights[i] = down.weight[i / 2] * across.weight[i % 2];
        const int step = abs(self->small_inputs[pixels[i]] - intensity);
        const int unlikeness = SIMILAR_INTENSITY * SIMILAR_INTENSITY + step * step;
        const bool competes =
            map[pixels[0]] != STEREO_FIXED_INVALID && map[pixels[i]] != STEREO_FIXED_INVALID;
        if (i == 0 || (competes && weights[i] * chosen_unlikeness > weights[chosen] * unlikeness))
            chosen = i, chosen_unlikeness = unlikeness;
    }
    const int base = map[pixels[chosen]];
    int sum = 0, total = 0;
    for (int i = 0; i < 4; i++)
        if (abs(map[pixels[i]] - base) <= SURFACE_STEP) {
            sum += weights[i] * (map[pixels[i]] - base + SURFACE_STEP);
            total += weights[i];
        }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the chosen one has a weight */
    const int mean = (self->scale * sum + total / 2) / total + self->scale * (base - SURFACE_STEP);
    *disparity = base == STEREO_FIXED_INVALID
                     ? STEREO_FIXED_INVALID
                     : clamp_int(mean, self->limits.lowest, self->limits.highest);
    return pixels[chosen];
}

void enlarge_results(void *context, span rows, int worker) {
    (void)worker;
    const rescaling *self = context;
    const stereo_frame *full = &self->full;
    const grey_image left = {full->left, full->left_stride};
    for (int y = rows.begin; y < rows.end; y++) {
        const taps down = taps_at(y, self->scale, self->small_size.height);
        void *row = (char *)full->disparity + y * full->disparity_stride;
        for (int x = 0; x < self->full_size.width; x++) {
            const taps across = taps_at(x, self->scale, self->small_size.width);
            int disparity;
            const size_t source = interpolate(self, across, down, pixel_at(left, x, y), &disparity);
            const bool is_valid = disparity != STEREO_FIXED_INVALID &&
                                  (!full->mask || full->mask[y * full->mask_stride + x]);
            if (self->format == STEREO_OUTPUT_FLOAT)
                ((float *)row)[x] = is_valid ? (float)disparity / STEREO_FIXED_SCALE : INFINITY;
            else
                ((int16_t *)row)[x] = (int16_t)(is_valid ? disparity : STEREO_FIXED_INVALID);
            if (full->confidence)
                full->confidence[y * full->confidence_stride + x] =
                    is_valid ? self->small.confidence[source] : 0;
        }
    }
}
