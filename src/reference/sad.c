/* The cost of disparity d at (x, y) is the sum over the window's offsets (i, j) of
 * |L(x+i, y+j) - R(x+i-d, y+j)|, each coordinate clamped to the image.
 *
 * Column c holds the window's rows at x = c - radius, for every d. Columns slide down the image,
 * and a window slides along them. */
#include <stdlib.h>
#include <string.h>

#include "reference/reference.h"

typedef struct sad_sums {
    uint16_t *columns; /* (width + window - 1) x disparities */
    uint32_t *windows; /* disparities */
    uint8_t *right;    /* one padded row */
} sad_sums;

/* Adds row y's differences to every column, or with sign -1 takes them away. */
static void add_row(const reference *self, int y, int sign, sad_sums sums) {
    const stereo_params *params = self->params;
    const extent size = self->size;
    const uint8_t *left = self->filtered[0], *right = self->filtered[1];
    const size_t row = (size_t)clamp_int(y, 0, size.height - 1) * size.width;
    const int radius = params->window / 2;
    const int count = params->disparities;
    const int last_column = size.width + 2 * radius - 1;

    /* Reversed, so that a rising disparity reads forwards. */
    const int rightmost = last_column - radius - params->min_disparity;
    for (int i = 0; i < last_column + count; i++)
        sums.right[i] = right[row + clamp_int(rightmost - i, 0, size.width - 1)];

    for (int c = 0; c <= last_column; c++) {
        const int pixel = left[row + clamp_int(c - radius, 0, size.width - 1)];
        const uint8_t *candidates = sums.right + (last_column - c);
        uint16_t *column = sums.columns + (size_t)c * count;
        for (int i = 0; i < count; i++)
            column[i] += sign * abs(pixel - candidates[i]);
    }
}

static void add_column(int count, int c, int sign, sad_sums sums) {
    const uint16_t *column = sums.columns + (size_t)c * count;
    for (int i = 0; i < count; i++)
        sums.windows[i] += sign * column[i];
}

static void match_row(const reference *self, int y, sad_sums sums) {
    const int count = self->params->disparities, window = self->params->window;
    memset(sums.windows, 0, count * sizeof *sums.windows);
    for (int c = 0; c < window - 1; c++)
        add_column(count, c, +1, sums);
    for (int x = 0; x < self->size.width; x++) {
        add_column(count, x + window - 1, +1, sums);
        reference_select(self, sums.windows, x, y);
        add_column(count, x, -1, sums);
    }
}

static size_t column_count(const reference *self) {
    return self->size.width + self->params->window - 1;
}

static void prepare(reference *self, void *state) {
    const size_t count = self->params->disparities;
    sad_sums *sums = state;
    sums->columns = arena_take(&self->memory, column_count(self), count * sizeof *sums->columns);
    sums->windows = arena_take(&self->memory, count, sizeof *sums->windows);
    sums->right = arena_take(&self->memory, column_count(self) + count, 1);
}

static void run(reference *self, void *state) {
    const sad_sums sums = *(sad_sums *)state;
    const int radius = self->params->window / 2, height = self->size.height;
    memset(sums.columns, 0, column_count(self) * self->params->disparities * sizeof *sums.columns);
    for (int y = -radius; y < radius; y++)
        add_row(self, y, +1, sums);
    for (int y = 0; y < height && reference_goes_on(self, (double)y / height); y++) {
        add_row(self, y + radius, +1, sums);
        match_row(self, y, sums);
        add_row(self, y - radius, -1, sums);
    }
}

const reference_stage REFERENCE_SAD = {run, sizeof(sad_sums), .prepare = prepare};
