/* The paths without local memory or barriers. A work-item walks a whole line, 16 disparities to a
 * vector, and keeps the line's costs in private memory. */

#define VECTORS (RANGE / 16)

typedef struct line {
    uchar16 costs[VECTORS + 1]; /* the last is NO_PATH */
    uchar16 unused;             /* in the one before it, NO_PATH past the last disparity */
    uchar least;
    int vectors;
} line;

INLINE uchar least_of(uchar16 costs) {
    const uchar8 eight = min(costs.lo, costs.hi);
    const uchar4 four = min(eight.lo, eight.hi);
    return min(min(four.s0, four.s1), min(four.s2, four.s3));
}

INLINE void start_line(line *l, global const uchar *costs, int disparities) {
    const uchar16 places = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    /* Not a comparison: Mesa's compiler for Midgard has none for bytes. */
    l->unused =
        (uchar16)0 - min(sub_sat(places, (uchar16)(disparities - 1 - (RANGE - 16))), (uchar16)1);
    /* Mesa's compiler for Midgard finishes only if the loops stay rolled, and Bifrost's only if
     * they do not. */
    l->vectors = MIDGARD ? (disparities + 15) >> 4 : VECTORS;
    uchar16 lesser = l->costs[VECTORS] = (uchar16)NO_PATH;
    for (int i = 0; i < l->vectors; i++) {
        l->costs[i] = ((global const uchar16 *)costs)[i];
        lesser = min(lesser, l->costs[i]);
    }
    l->least = least_of(lesser);
}

INLINE void advance(line *l, strip s, int path, int x, int row) {
    const uchar2 penalties = as_uchar2(*penalty_at(s, path, x, row));
    const uint16 left = (uint16)(*left_at(s, x, row));
    global const uint *right = right_at(s, x - 15, row);
    uchar16 lesser = (uchar16)NO_PATH, before = lesser, own = l->costs[0];
    for (int i = 0; i < l->vectors; i++) {
        const uint16 differing = left ^ vload16(0, right - 16 * i);
        const uchar16 match = convert_uchar16(BIT_COUNT(differing)).sfedcba9876543210;
        const uchar16 after = l->costs[i + 1];
        const uchar16 beside = min((uchar16)(before.sf, own.s012, own.s3456789a, own.sbcde),
                                   (uchar16)(own.s12345678, own.s9abc, own.sdef, after.s0));
        const uchar16 near = min(own, add_sat(beside, (uchar16)penalties.s0)) - (uchar16)l->least;
        const uchar16 unused = i == VECTORS - 1 ? l->unused : (uchar16)0;
        l->costs[i] = (min(near, (uchar16)penalties.s1) + match) | unused;
        lesser = min(lesser, l->costs[i]);
        before = own;
        own = after;
    }
    l->least = least_of(lesser);
}

/* The lines of UP, DOWN and RIGHT, in that order. A shorter launch does UP alone. */
kernel void sgm_paths(STRIP_ARGUMENTS, int disparities) {
    const strip s = STRIP;
    const int item = get_global_id(0);
    if (item >= 2 * pitch + rows)
        return;
    const int path = item < pitch ? UP : item < 2 * pitch ? DOWN : RIGHT;
    const int dx = path == RIGHT, dy = path == UP ? -1 : 1 - dx;
    int x = dx ? 0 : item % pitch, row = dx ? item - 2 * pitch : path == UP ? rows - 1 : 0;
    line l;
    start_line(&l, costs_at(s, path, x, row - dy), disparities);
    for (int steps = dx ? pitch : rows; steps > 0; steps--, x += dx, row += dy) {
        advance(&l, s, path, x, row);
        for (int i = 0; i < l.vectors; i++)
            ((global uchar16 *)costs_at(s, path, x, row))[i] = l.costs[i];
    }
}

kernel void sgm_select(STRIP_ARGUMENTS, SELECTION_ARGUMENTS) {
    const strip s = STRIP;
    const selection wanted = SELECTION;
    const int row = get_global_id(0);
    if (row >= rows)
        return;
    line l;
    start_line(&l, costs_at(s, RIGHT, 0, row), disparities);
    for (int x = width - 1; x >= 0; x--) {
        advance(&l, s, LEFT, x, row);
        cost_row sums;
        for (int i = 0; i < l.vectors; i++) {
#define STORED(path) ((global const uchar16 *)costs_at(s, path, x, row))[i]
            const uchar16 vertical = STORED(DOWN) + STORED(UP), level = STORED(RIGHT) + l.costs[i];
            sums.chunk[2 * i] = as_uint4(convert_ushort8(vertical.lo) + convert_ushort8(level.lo));
            sums.chunk[2 * i + 1] =
                as_uint4(convert_ushort8(vertical.hi) + convert_ushort8(level.hi));
        }
        select_pixel(wanted, &sums, x, top + row);
    }
}
