/* The temporal filter. Where the left image has not changed since the last frame, a hole keeps the
 * last disparity for a few frames, and a measurement that agrees with it is averaged with it.
 * Anywhere else the new frame wins at once, so nothing that moves leaves a trail. */
#include <stdlib.h>

#include "reference/reference.h"

static bool tap_has_changed(const reference *self, int x, int y) {
    x = clamp_int(x, 0, self->size.width - 1);
    y = clamp_int(y, 0, self->size.height - 1);
    const history_row earlier = history_row_at(self->history.earlier, self->size.width, y);
    return abs(pixel_at(self->left, x, y) - earlier.intensity[x]) > TEMPORAL_NOISE;
}

static bool has_changed(const reference *self, int x, int y) {
    bool changed = false;
    for (int j = -TEMPORAL_RADIUS; j <= TEMPORAL_RADIUS; j += TEMPORAL_SPACING)
        for (int i = -TEMPORAL_RADIUS; i <= TEMPORAL_RADIUS; i += TEMPORAL_SPACING)
            changed |= tap_has_changed(self, x + i, y + j);
    return changed;
}

static void filter_row(reference *self, int y) {
    const int width = self->size.width;
    const history_row earlier = history_row_at(self->history.earlier, width, y);
    const history_row later = history_row_at(self->history.later, width, y);
    int16_t *map = self->map + (size_t)y * width;
    for (int x = 0; x < width; x++) {
        const bool is_measured = map[x] != STEREO_FIXED_INVALID;
        const bool remembers = earlier.life[x] && !has_changed(self, x, y);
        const int difference = earlier.disparity[x] - map[x];
        later.life[x] = is_measured ? TEMPORAL_LIFE : 0;
        if (remembers && !is_measured) {
            map[x] = earlier.disparity[x];
            later.life[x] = earlier.life[x] - 1;
        } else if (remembers && abs(difference) <= TEMPORAL_AGREEMENT) {
            /* Rounding towards the measurement lets the mean reach a steady one. */
            map[x] = (int16_t)(map[x] + difference / 2);
        }
        later.disparity[x] = map[x];
        later.intensity[x] = (uint8_t)pixel_at(self->left, x, y);
    }
}

static void prepare(reference *self, void *state) {
    (void)state;
    self->history = history_take(&self->memory, self->size);
}

static void run(reference *self, void *state) {
    (void)state;
    for (int y = 0; y < self->size.height; y++)
        filter_row(self, y);
}

const reference_stage REFERENCE_TEMPORAL = {run, .prepare = prepare};
