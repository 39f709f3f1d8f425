/* SAD block matching in 128-bit vectors, with no local memory and no barriers.
 *
 * It reads transposed blocks (transpose.cl), whose vectors are columns of 16 pixels: a change of
 * disparity is a step to the next aligned vector. One vector covers the windows of BLOCK_ROWS rows
 * up to 9x9. Taller windows take PARTS vectors, from every other block.
 *
 * A work-item owns RUN columns of a block. For each disparity it slides the sums of the rows along
 * its run, adds them up across lanes, and updates each column's winner-takes-all state
 * (select_vector.cl). It writes nothing until the end, so neighbours share what the cache holds. */

#define RADIUS (WINDOW / 2)
#define PARTS ((BLOCK_ROWS + WINDOW - 1 + 15) / 16)

/* Each row's differences, summed over the window's width. Parts past PARTS stay 0. */
typedef struct row_sums {
    ushort16 upper, middle, lower;
} row_sums;

INLINE ushort16 differences(global const uchar16 *left, global const uchar16 *right, int at) {
    const uchar16 a = left[at], b = right[at];
    /* abs_diff is one instruction on a GPU, but PoCL takes it apart lane by lane. */
    return convert_ushort16(ON_GPU ? abs_diff(a, b) : max(a, b) - min(a, b));
}

INLINE void add_column(row_sums *sums, global const uchar16 *left, global const uchar16 *right,
                       int column, int block_pitch, ushort sign) {
    sums->upper += sign * differences(left, right, column);
    if (PARTS > 1)
        sums->middle += sign * differences(left, right, column + 2 * block_pitch);
    if (PARTS > 2)
        sums->lower += sign * differences(left, right, column + 4 * block_pitch);
}

/* The 16 rows from row 8 x `eights`. */
INLINE cost16 rows_from(const row_sums *sums, int eights) {
    return convert_cost16(eights == 0   ? sums->upper
                          : eights == 1 ? (ushort16)(sums->upper.hi, sums->middle.lo)
                          : eights == 2 ? sums->middle
                                        : (ushort16)(sums->middle.hi, sums->lower.lo));
}

/* Moves rows towards lane 0. The lanes left behind are never used. */
#define UP_4(rows) (rows).s456789abcdefffff
#define UP_2(rows) (rows).s23456789abcdefff
#define UP_1(rows) (rows).s123456789abcdeff

/* Lane i gets the sum of WINDOW rows from row i. Three doublings make runs of 8 rows, and the rest
 * of the window joins in on the way as runs of 4, 2 and 1. */
INLINE cost8 window_costs(const row_sums *sums) {
    cost16 total = 0, rest = rows_from(sums, WINDOW / 8);
    UNROLLED_FOR (int eights = 0; eights < WINDOW / 8; eights++)
        total += rows_from(sums, eights);
    total += UP_4(total);
    if (WINDOW & 4) {
        total += rest;
        rest = UP_4(rest);
    }
    total += UP_2(total);
    if (WINDOW & 2) {
        total += rest;
        rest = UP_2(rest);
    }
    return total.lo + UP_1(total).lo + rest.lo;
}

/* `left_origin` and `right_origin` are where each view's first block has x = 0. */
kernel void sad_vector(global const uchar16 *blocks, int block_pitch, int left_origin,
                       int right_origin, int width, int height, int min_disparity, int disparities,
                       int subpixel, int uniqueness, global short *map, uint map_pitch,
                       global uint *right_best, int right_best_pitch) {
    const int run_x = get_global_id(0) * RUN, block = get_global_id(1);
    if (run_x >= width)
        return;
    /* Only disparities with 0 <= x - d < width compete. These do somewhere in the run. */
    const int first = max(min_disparity, run_x - width + 1);
    const int last = min(min_disparity + disparities - 1, run_x + RUN - 1);
    blocks += block * block_pitch + run_x - RADIUS;
    global const uchar16 *left = blocks + left_origin;

    wta_state states[RUN];
    UNROLLED_FOR (int i = 0; i < RUN; i++)
        wta_start(states + i);
    for (int d = first; d <= last; d++) {
        global const uchar16 *right = blocks + (right_origin - d);
        row_sums sums = {(ushort16)0, (ushort16)0, (ushort16)0};
#if PARTS == 1
#pragma unroll
#endif
        for (int column = 0; column < WINDOW - 1; column++)
            add_column(&sums, left, right, column, block_pitch, 1);
        UNROLLED_FOR (int i = 0; i < RUN; i++) {
            add_column(&sums, left, right, i + WINDOW - 1, block_pitch, 1);
            if ((uint)(run_x + i - d) < (uint)width)
                wta_update(states + i, window_costs(&sums), d - min_disparity);
            add_column(&sums, left, right, i, block_pitch, -1);
        }
    }

    /* Only this copy is indexed at run time, so the states can stay in registers. */
    wta_state finished[RUN];
    UNROLLED_FOR (int i = 0; i < RUN; i++)
        finished[i] = states[i];
    for (int i = 0; i < BLOCK_ROWS * RUN; i++) {
        const int x = run_x + i % RUN, y = BLOCK_ROWS * block + i / RUN;
        if (x >= width || y >= height)
            continue;
        const choice chosen =
            wta_finish(finished + i % RUN, i / RUN, min_disparity, subpixel, uniqueness);
        map[(size_t)y * map_pitch + x] = chosen.disparity;
        if (right_best && chosen.disparity != INVALID)
            update_right_best(right_best + (y * right_best_pitch + x), chosen.disparity,
                              chosen.cost);
    }
}
