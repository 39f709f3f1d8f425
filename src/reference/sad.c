/* The cost of disparity d at (x, y) is the sum over the window's offsets (i, j) of
 * |L(x+i, y+j) - R(x+i-d, y+j)|, each coordinate clamped to the image.
 *
 * Column c holds the window's rows at x = c - radius, for every d. Columns slide down the image,
 * and a window slides along them. */
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "reference/reference.h"

/* Adds row y's differences to every column, or with sign -1 takes them away. */
static void add_row(extent size, const stereo_params *params, const uint8_t *left,
                    const uint8_t *right, int y, int sign, sad_sums sums) {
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

static void match_row(extent size, const stereo_params *params, int y, sad_sums sums, winners out) {
    const int count = params->disparities;
    memset(sums.windows, 0, count * sizeof *sums.windows);
    for (int c = 0; c < params->window - 1; c++)
        add_column(count, c, +1, sums);
    for (int x = 0; x < size.width; x++) {
        add_column(count, x + params->window - 1, +1, sums);
        reference_select(size, params, sums.windows, x, y, out);
        add_column(count, x, -1, sums);
    }
}

bool reference_sad(extent size, const stereo_params *params, const uint8_t *left,
                   const uint8_t *right, sad_sums sums, winners out, progress watcher) {
    const int radius = params->window / 2;
    memset(sums.columns, 0,
           (size_t)(size.width + 2 * radius) * params->disparities * sizeof *sums.columns);
    for (int y = -radius; y < radius; y++)
        add_row(size, params, left, right, y, +1, sums);
    for (int y = 0; y < size.height; y++) {
        add_row(size, params, left, right, y + radius, +1, sums);
        match_row(size, params, y, sums, out);
        add_row(size, params, left, right, y - radius, -1, sums);
        if (!progress_goes_on(watcher, (y + 1.0) / size.height))
            return false;
    }
    return true;
}
