/* Rectification without gathers. A cell's 8x8 pixels come from a small window of the raw image,
 * so each row of that window is loaded once and its bytes are shuffled into place.
 *
 * A vector holds ROWS_AT_ONCE rows of the cell. Places are relative to the window, and their sums
 * over the four corners just fit 16 bits. */
#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    ROWS_AT_ONCE = LANES16 / MESH_CELL,
    WINDOW = 16, /* pixels, each way */
    WINDOW_UNITS = WINDOW * MESH_PIXEL,
    EIGHTHS_TO_PIXELS = 3 + MESH_FRACTION_BITS
};

/* One coordinate of a cell's corners: top left, top right, bottom left, bottom right. */
typedef struct cell_axis {
    int corner[4];
    int origin, extent; /* the first whole pixel, and the units from there to the last corner */
} cell_axis;

INLINE cell_axis axis_of(int a, int b, int c, int d) {
    const int origin = min_int(min_int(a, b), min_int(c, d)) >> MESH_FRACTION_BITS;
    const int base = origin * MESH_PIXEL;
    return (cell_axis){{a - base, b - base, c - base, d - base},
                       origin,
                       max_int(max_int(a, b), max_int(c, d)) - base};
}

/* mesh_source for the cell's rows from `row`. Terms may wrap, but the sum does not. */
INLINE u16v places_from(const cell_axis *axis, int row) {
    const int *corner = axis->corner;
    const u16v across = lane_numbers16() % MESH_CELL;
    const u16v down = lane_numbers16() / MESH_CELL + splat16(row);
    const u16v top = splat16(corner[0] * MESH_CELL) + across * splat16(corner[1] - corner[0]);
    const u16v bottom = splat16(corner[2] * MESH_CELL) + across * splat16(corner[3] - corner[2]);
    return (top * MESH_CELL + (bottom - top) * down + 32) >> 6;
}

/* Bounds on the places in a vector, in eighths of a unit, and their growth with its first row. */
typedef struct row_bounds {
    int lowest, lowest_step, highest, highest_step;
} row_bounds;

INLINE row_bounds bounds_of(const cell_axis *axis) {
    const int *corner = axis->corner;
    const int low = min_int(corner[0], corner[1]), high = max_int(corner[0], corner[1]);
    const int low_step = min_int(corner[2], corner[3]) - low;
    const int high_step = max_int(corner[2], corner[3]) - high;
    return (row_bounds){low * MESH_CELL + min_int(low_step, 0) * (ROWS_AT_ONCE - 1) + 4, low_step,
                        high * MESH_CELL + max_int(high_step, 0) * (ROWS_AT_ONCE - 1) + 4,
                        high_step};
}

typedef struct raw_window {
    const uint8_t *pixels;
    size_t stride;
    unsigned last_row;
} raw_window;

/* Rows beyond the image are its first or last. */
INLINE const uint8_t *row_of(raw_window window, int y) {
    if (__builtin_expect((unsigned)y > window.last_row, 0))
        return window.pixels + (y < 0 ? 0 : window.last_row * window.stride);
    return window.pixels + y * window.stride;
}

INLINE u16v blend_pairs(u8v pairs, u16v second_share) {
    const u16v first = IS_LITTLE_ENDIAN ? (u16v)pairs & 0xff : (u16v)pairs >> 8;
    return first * MESH_PIXEL - subtract_pairs(pairs) * second_share;
}

/* The exact sum has 20 bits, so the high and low six bits of each row are weighted apart. */
INLINE u16v blend_rows(u16v above, u16v below, u16v lower_share) {
    const u16v upper_share = MESH_PIXEL - lower_share;
    const u16v high = (above >> 6) * upper_share + (below >> 6) * lower_share;
    const u16v low = (above & 63) * upper_share + (below & 63) * lower_share;
    return (high + (low >> 6) + 32) >> 6;
}

INLINE void store_cell_rows(u16v values, uint8_t *out, size_t stride) {
    const half_u8v bytes = __builtin_convertvector(values, half_u8v);
    for (int i = 0; i < ROWS_AT_ONCE; i++)
        memcpy(out + i * stride, (const uint8_t *)&bytes + i * MESH_CELL, MESH_CELL);
}

static void rectify_cell(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                         size_t stride) {
    const mesh_point *above = mesh_cell(view, left, top), *below = above + view->columns;
    const cell_axis xs = axis_of(above[0].x, above[1].x, below[0].x, below[1].x);
    const cell_axis ys = axis_of(above[0].y, above[1].y, below[0].y, below[1].y);
    if (max_int(xs.extent, ys.extent) > WINDOW_UNITS - MESH_PIXEL || view->raw_width < WINDOW ||
        left + MESH_CELL > view->width || top + MESH_CELL > view->height) {
        rectify_cell_scalar(view, raw, left, top, out, stride);
        return;
    }
    /* The window stays within the image, and places beyond it stop at its ends. */
    const int first_column = clamp_int(xs.origin, 0, view->raw_width - WINDOW);
    const int shift = clamp_int(xs.origin - first_column, -WINDOW, WINDOW) * MESH_PIXEL;
    const raw_window window = {raw.pixels + first_column, raw.stride, view->raw_height - 1};
    const row_bounds bounds = bounds_of(&ys);
    for (int row = 0; row < MESH_CELL; row += ROWS_AT_ONCE, out += ROWS_AT_ONCE * stride) {
        const u16v raised = places_from(&xs, row) + splat16(WINDOW_UNITS + shift);
        const u16v x = min16(max16(raised, splat16(WINDOW_UNITS)) - WINDOW_UNITS,
                             splat16(WINDOW_UNITS - MESH_PIXEL));
        const u16v y = places_from(&ys, row);
        const u16v column = x / MESH_PIXEL, wanted = y / MESH_PIXEL;
        const int first = (bounds.lowest + bounds.lowest_step * row) >> EIGHTHS_TO_PIXELS;
        const int last = (bounds.highest + bounds.highest_step * row) >> EIGHTHS_TO_PIXELS;
        u16v upper = {0}, lower = {0}, at = splat16(first);
        u16v previous = (u16v)pick_pairs(row_of(window, ys.origin + first), column);
        for (int i = first; i <= last; i++, at += 1) {
            const u16v next = (u16v)pick_pairs(row_of(window, ys.origin + i + 1), column);
            upper = if_equal16(wanted, at, previous, upper);
            lower = if_equal16(wanted, at, next, lower);
            previous = next;
        }
        store_cell_rows(blend_rows(blend_pairs((u8v)upper, x % MESH_PIXEL),
                                   blend_pairs((u8v)lower, x % MESH_PIXEL), y % MESH_PIXEL),
                        out, stride);
    }
}
