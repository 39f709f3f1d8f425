#include "features/sparse_views.h"

#include "core/rectangle.h"

grey_image read_window(const sparse_views *self, view_side source, stereo_rectangle window,
                       window_memory *memory) {
    const raw_image raw = self->raw[source];
    if (!self->meshes)
        return (grey_image){raw.pixels + window.y * raw.stride + window.x, raw.stride};
    const int left = window.x - window.x % MESH_CELL, top = window.y - window.y % MESH_CELL;
    for (int y = top; y < window.y + window.height; y += MESH_CELL)
        for (int x = left; x < window.x + window.width; x += MESH_CELL)
            self->rectify_cell(&self->meshes[source], raw, x, y, &memory->pixels[y - top][x - left],
                               sizeof *memory->pixels);
    return (grey_image){&memory->pixels[window.y - top][window.x - left], sizeof *memory->pixels};
}

/* In 16 bits, which every instruction set can clip. */
static uint8_t clipped_gradient(const uint8_t *upper, const uint8_t *lower) {
    int16_t gradient = (int16_t)(upper[2] - upper[0] + lower[2] - lower[0] + FLAT_GRADIENT);
    gradient = (int16_t)(gradient < 0 ? 0 : gradient);
    return (uint8_t)(gradient > 2 * FLAT_GRADIENT ? 2 * FLAT_GRADIENT : gradient);
}

static void take_gradients(grey_image strip, int count, uint8_t *restrict out) {
    for (int x = 0; x < count; x++)
        for (int i = 0; i < COLUMN_BYTES; i++) {
            const uint8_t *upper = strip.pixels + 2 * i * strip.stride + x;
            out[x * COLUMN_BYTES + i] = clipped_gradient(upper, upper + strip.stride);
        }
}

void read_gradients(const sparse_views *self, view_side source, int x, int y, int count,
                    uint8_t *out) {
    enum {
        STEP = MAX_WINDOW_COLUMNS - 16 /* whole vectors, and room for the outer columns */
    };
    window_memory memory;
    for (int done = 0; done < count; done += STEP) {
        const int columns = min_int(count - done, STEP);
        const stereo_rectangle window = {columns + 2, STRIP_ROWS, x + done - 1, y};
        take_gradients(read_window(self, source, window, &memory), columns,
                       out + done * COLUMN_BYTES);
    }
}

static bool is_usable(const sparse_views *self, view_side source, int x, int y) {
    const raw_image mask = self->mask;
    return (!self->meshes || is_inside(self->meshes[source].inside[y], x)) &&
           (source != LEFT_VIEW || !mask.pixels || mask.pixels[y * mask.stride + x * mask.step]);
}

bool strip_is_inside(const sparse_views *self, view_side source, int x, int y, int count) {
    if (!rectangle_fits((stereo_rectangle){count + 2, STRIP_ROWS, x - 1, y}, self->size))
        return false;
    for (int row = y; row < y + STRIP_ROWS; row += STRIP_ROWS - 1)
        if (!is_usable(self, source, x - 1, row) || !is_usable(self, source, x + count, row))
            return false;
    return true;
}
