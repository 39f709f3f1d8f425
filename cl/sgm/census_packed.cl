/* A strip's descriptors and penalties (sgm_layout.cl), for GPUs with packed 16-bit arithmetic. The
 * host supplies CENSUS_TESTS.
 *
 * A work-item takes four entries of a row, one to a lane, in the view get_global_id(2). Both the
 * intensities and the gradients come as the prefilter's planes, whose origins put those four pixels
 * into one word and whose margins repeat the edges. */

/* The four pixels `i` columns from those in the middle one of three words. */
INLINE short4 shifted(uint3 words, int i) {
    const uint word = i < 0   ? words.s0 >> (32 + 8 * i & 31) | words.s1 << (-8 * i & 31)
                      : i > 0 ? words.s1 >> (8 * i & 31) | words.s2 << (32 - 8 * i & 31)
                              : words.s1;
    return convert_short4(as_uchar4(word));
}

#define WORD(plane, i, j)                                                                          \
    AT(uint, plane, 4 * (clamp(y + (j), 0, height - 1) * plane_words + word + i))
#define ROW(plane, j) (uint3)(WORD(plane, -1, j), WORD(plane, 0, j), WORD(plane, 1, j))
#define INTENSITY(i, j) shifted(ROW(intensities, j), i)
#define GRADIENT(i, j) shifted(ROW(gradients, j), i)

/* A comparison that holds is -1. */
#define APPEND(holds)                                                                              \
    if (tests++ < 16)                                                                              \
        high += high - as_ushort4(holds);                                                          \
    else                                                                                           \
        low += low - as_ushort4(holds);
#define BRIGHTER(i, j) APPEND(INTENSITY(i, j) > INTENSITY(0, 0))
#define STEEPER(i, j) APPEND(GRADIENT(i, j) > GRADIENT(0, 0))
#define ABOVE(i, j, threshold) APPEND(GRADIENT(i, j) > (short4)(CENSUS_GRADIENT_CAP + threshold))

/* For the steps onto four pixels from their neighbours, if those are `inside` the image. */
INLINE ushort4 penalties_for(global const ushort *table, short4 own, short4 before, int4 inside) {
    const ushort4 step = as_ushort4(max(own, before) - min(own, before)) * (ushort)sizeof *table;
    return (ushort4)(AT(ushort, table, step.s0), AT(ushort, table, step.s1),
                     AT(ushort, table, step.s2), AT(ushort, table, step.s3)) &
           as_ushort4(convert_short4(inside));
}

kernel void census(STRIP_ARGUMENTS, global const uint *intensities, global const uint *gradients,
                   int plane_words, int left_origin, int right_origin, int width, int height,
                   int min_disparity, global const ushort *table) {
    const strip s = STRIP;
    const int entry = 4 * get_global_id(0), row = get_global_id(1), y = top + row;
    const bool is_right = get_global_id(2);
    if (entry >= pitch + (is_right ? PADDED_RANGE : 0))
        return;
    const int origin = is_right ? right_origin : left_origin;
    const int4 x = (is_right ? entry - PADDED_RANGE - min_disparity : entry) + (int4)(0, 1, 2, 3);
    const int4 bytes = clamp(x, (int4)0, (int4)(width - 1)) + origin;
    const int word = (is_right ? height * plane_words : 0) + (bytes.s0 >> 2);

    ushort4 high = 0, low = 0;
    int tests = 0;
    CENSUS_TESTS
    /* Entries beyond the image repeat its edge. */
    const uint4 all = upsample(high, low);
    const int4 lanes = bytes & 3;
    const uint4 described = (uint4)(word_of(all, lanes.s0), word_of(all, lanes.s1),
                                    word_of(all, lanes.s2), word_of(all, lanes.s3));
    if (is_right) {
        *(global uint4 *)left_at(s, entry + pitch, row) = described;
        return;
    }
    const short4 own = INTENSITY(0, 0);
    const ushort4 down = penalties_for(table, own, INTENSITY(0, -1), (int4)y > 0);
    const ushort4 up = penalties_for(table, own, INTENSITY(0, 1), (int4)y < height - 1);
    const ushort4 right = penalties_for(table, own, INTENSITY(-1, 0), x > 0);
    const ushort4 left = penalties_for(table, own, INTENSITY(1, 0), x < width - 1);
    *(global uint4 *)left_at(s, entry, row) = described;
    *(global ushort4 *)penalty_at(s, DOWN, entry, row) = down;
    *(global ushort4 *)penalty_at(s, UP, entry, row) = up;
    *(global ushort4 *)penalty_at(s, RIGHT, entry, row) = right;
    *(global ushort4 *)penalty_at(s, LEFT, entry, row) = left;
}
