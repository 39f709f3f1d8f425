/* A strip's descriptors and penalties (sgm_layout.cl). The host supplies CENSUS_TESTS.
 *
 * A work-item takes four entries of a row, one to each byte of a word, in the view
 * get_global_id(2). The gradients and the intensities come as the prefilter's planes, whose origins
 * put those four pixels into one word and whose margins repeat the edges. If LEARNED, the
 * descriptors are copied from `learned`, which has both views' in packed rows. */

/* The four pixels `i` columns from those in the middle one of three words. */
INLINE uint shifted(uint3 words, int i) {
    return i < 0   ? bytes_from(words.s0, words.s1, 4 + i)
           : i > 0 ? bytes_from(words.s1, words.s2, i)
                   : words.s1;
}

/* Mali's addresses are cheapest in bytes, and others' with the constant part added last. */
#if COMPARES_HALVES
#define ELEMENT(type, buffer, index, i) AT(type, buffer, (uint)sizeof(type) * ((index) + (i)))
#else
#define ELEMENT(type, buffer, index, i) ((buffer) + (index))[i]
#endif

#define WORD(plane, i, j)                                                                          \
    ELEMENT(uint, plane, clamp(y + (j), 0, height - 1) * plane_words + word, i)
#define ROW(plane, j) (uint3)(WORD(plane, -1, j), WORD(plane, 0, j), WORD(plane, 1, j))
#define INTENSITY(i, j) shifted(ROW(intensities, j), i)
#define GRADIENT(i, j) shifted(ROW(gradients, j), i)

#define TEST(a, b) append_test(&bits, tests++, a, b);
#define BRIGHTER(i, j) TEST(INTENSITY(i, j), INTENSITY(0, 0))
#define STEEPER(i, j) TEST(GRADIENT(i, j), GRADIENT(0, 0))
#define ABOVE(i, j, threshold) TEST(GRADIENT(i, j), (CENSUS_GRADIENT_CAP + threshold) * 0x01010101u)

/* A test is whether a's byte is greater than b's. GPUs that compare packed halves gather each
 * pixel's results in halves. The others take the carries of a + ~b, eight tests to a word. */
#if COMPARES_HALVES

typedef ushort8 test_bits;

INLINE void append_test(test_bits *bits, int number, uint a, uint b) {
    const ushort4 holds = as_ushort4(convert_short4(as_uchar4(a)) > convert_short4(as_uchar4(b)));
    if (number < 16)
        bits->hi += bits->hi - holds; /* which is -1 */
    else
        bits->lo += bits->lo - holds;
}

INLINE uint4 descriptors_of(test_bits bits) {
    return upsample(bits.hi, bits.lo);
}

#else

typedef uint4 test_bits;

INLINE void append_test(test_bits *bits, int number, uint a, uint b) {
    const uint carries = bitselect((a & ~TOP_BITS) + (~b & ~TOP_BITS), a, a ^ b) & TOP_BITS;
    *bits |= carries >> number % 8 & as_uint4((int4)(3, 2, 1, 0) == (int4)(number / 8));
}

INLINE uint4 descriptors_of(test_bits bits) {
#define BYTES(picks)                                                                               \
    pick_bytes(pick_bytes(bits.s0, bits.s1, picks), pick_bytes(bits.s2, bits.s3, picks), 0x5410)
    return (uint4)(BYTES(0x40), BYTES(0x51), BYTES(0x62), BYTES(0x73));
}

#endif

/* For the steps onto four pixels from their neighbours, where both are `inside` the image. */
INLINE ushort4 penalties_for(global const ushort *table, uint own, uint before, int4 inside) {
    const uint4 step = convert_uint4(as_uchar4(byte_differences(own, before)));
    return (ushort4)(ELEMENT(ushort, table, step.s0, 0), ELEMENT(ushort, table, step.s1, 0),
                     ELEMENT(ushort, table, step.s2, 0), ELEMENT(ushort, table, step.s3, 0)) &
           as_ushort4(convert_short4(inside));
}

kernel void census(STRIP_ARGUMENTS, global const uint *gradients, int plane_words, int left_origin,
                   int right_origin, int width, int height, int min_disparity,
                   global const ushort *table, global const uint *learned) {
    const strip s = STRIP;
    const int entry = 4 * get_global_id(0), row = get_global_id(1), y = top + row;
    const bool is_right = get_global_id(2);
    if (entry >= pitch + (is_right ? PADDED_RANGE : 0))
        return;
    global const uint *intensities = gradients + 2 * height * plane_words;
    const int4 x = (is_right ? entry - PADDED_RANGE - min_disparity : entry) + (int4)(0, 1, 2, 3);
    /* Entries beyond the image repeat its edge. */
    const int4 inside = clamp(x, (int4)0, (int4)(width - 1));
    const int4 bytes = inside + (is_right ? right_origin : left_origin);
    const int word = (is_right ? height * plane_words : 0) + (bytes.s0 >> 2);

#if LEARNED
    learned += (is_right * height + min(y, height - 1)) * width;
    const uint4 described =
        (uint4)(learned[inside.s0], learned[inside.s1], learned[inside.s2], learned[inside.s3]);
#else
    test_bits bits = 0;
    int tests = 0;
    CENSUS_TESTS
    uint4 described = descriptors_of(bits);
    if (inside.s3 - inside.s0 < 3) {
        const int4 lanes = bytes & 3;
        described = (uint4)(word_of(described, lanes.s0), word_of(described, lanes.s1),
                            word_of(described, lanes.s2), word_of(described, lanes.s3));
    }
#endif
    if (is_right) {
        *(global uint4 *)left_at(s, entry + pitch, row) = described;
        return;
    }
    const uint own = INTENSITY(0, 0);
    const ushort4 down = penalties_for(table, own, INTENSITY(0, -1), -(int4)(y > 0 && y < height));
    const ushort4 up = penalties_for(table, own, INTENSITY(0, 1), (int4)y < height - 1);
    const ushort4 right = penalties_for(table, own, INTENSITY(-1, 0), (x > 0) & (x < width));
    const ushort4 left = penalties_for(table, own, INTENSITY(1, 0), x < width - 1);
    *(global uint4 *)left_at(s, entry, row) = described;
    *(global ushort4 *)penalty_at(s, DOWN, entry, row) = down;
    *(global ushort4 *)penalty_at(s, UP, entry, row) = up;
    *(global ushort4 *)penalty_at(s, RIGHT, entry, row) = right;
    *(global ushort4 *)penalty_at(s, LEFT, entry, row) = left;
}
