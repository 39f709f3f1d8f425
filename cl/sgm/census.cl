/* A strip's descriptors and penalties (sgm_layout.cl). The host supplies CENSUS_TESTS.
 *
 * A work-item takes CENSUS_ROWS entries of one column, which share most of their loads, in the view
 * get_global_id(2). Gradients come from the prefilter's planes, whose margins repeat the edges.
 * If LEARNED, `planes` holds both views' finished descriptors instead, in packed rows. */

typedef struct view {
    global const uchar *image, *gradients;
    uint stride, gradient_stride;
    int width, height;
} view;

INLINE int intensity_at(view v, int x, int y) {
    return (v.image + (size_t)clamp(y, 0, v.height - 1) * v.stride)[clamp(x, 0, v.width - 1)];
}

INLINE int gradient_at(view v, int x, int y) {
    return (v.gradients + clamp(y, 0, v.height - 1) * v.gradient_stride)[x] - CENSUS_GRADIENT_CAP;
}

INLINE uint append_test(uint bits, int a, int b) {
    return bits << 1 | (uint)(b - a) >> 31;
}

#define BRIGHTER(i, j)                                                                             \
    bits = append_test(bits, intensity_at(v, x + i, y + j), intensity_at(v, x, y));
#define STEEPER(i, j) bits = append_test(bits, gradient_at(v, x + i, y + j), gradient_at(v, x, y));
#define ABOVE(i, j, threshold) bits = append_test(bits, gradient_at(v, x + i, y + j), threshold);

INLINE uint descriptor_at(view v, int x, int y) {
    uint bits = 0;
    CENSUS_TESTS
    return bits;
}

/* For the step onto (x, y) from (x + i, y + j). */
INLINE ushort penalty_from(view v, global const ushort *table, int x, int y, int i, int j) {
    const ushort penalty = table[abs(intensity_at(v, x + i, y + j) - intensity_at(v, x, y))];
    return (uint)(x + i) < (uint)v.width && (uint)(y + j) < (uint)v.height ? penalty : 0;
}

kernel void census(STRIP_ARGUMENTS, global const uchar *left, uint left_stride, int left_origin,
                   global const uchar *right, uint right_stride, int right_origin, int width,
                   int height, global const uchar *planes, uint plane_pitch, int min_disparity,
                   global const ushort *penalty_table) {
    const strip s = STRIP;
    const int entry = get_global_id(0), first_row = get_global_id(1) * CENSUS_ROWS;
    const bool is_right = get_global_id(2);
    if (entry >= pitch + (is_right ? PADDED_RANGE : 0))
        return;
    const view v = {is_right ? right : left,
                    planes + (is_right ? height * plane_pitch + right_origin : left_origin),
                    is_right ? right_stride : left_stride,
                    plane_pitch,
                    width,
                    height};
    const int x = clamp(is_right ? entry - PADDED_RANGE - min_disparity : entry, 0, width - 1);
    const int y = top + first_row;

    /* All loads come before the first store, which could alias them. */
    uint described[CENSUS_ROWS];
    ushort4 steps[CENSUS_ROWS];
    UNROLLED_FOR (int i = 0; i < CENSUS_ROWS; i++)
#if LEARNED
        described[i] =
            ((global const uint *)planes)[(is_right * height + min(y + i, height - 1)) * width + x];
#else
        described[i] = descriptor_at(v, x, y + i);
#endif
    if (!is_right) {
        UNROLLED_FOR (int i = 0; i < CENSUS_ROWS; i++)
            steps[i] = (ushort4)(penalty_from(v, penalty_table, x, y + i, 0, -1),
                                 penalty_from(v, penalty_table, x, y + i, 0, 1),
                                 penalty_from(v, penalty_table, x, y + i, -1, 0),
                                 penalty_from(v, penalty_table, x, y + i, 1, 0));
    }
    UNROLLED_FOR (int i = 0; i < CENSUS_ROWS; i++) {
        const int row = first_row + i;
        if (row >= rows)
            return;
        *left_at(s, entry + (is_right ? pitch : 0), row) = described[i];
        if (is_right)
            continue;
        *penalty_at(s, DOWN, entry, row) = steps[i].s0;
        *penalty_at(s, UP, entry, row) = steps[i].s1;
        *penalty_at(s, RIGHT, entry, row) = steps[i].s2;
        *penalty_at(s, LEFT, entry, row) = steps[i].s3;
    }
}
