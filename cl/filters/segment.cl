/* A segment is the eight pixels of a row that make one texture group (screen.cl). The filters load
 * and store it as one vector. A set of its pixels is a bit mask, with the leftmost in bit 0. */

#define SEGMENT TEXTURE_GROUP
#define INVALID_PIXELS ((uint4)((ushort)INVALID * 0x10001u))

typedef struct segment {
    int at[SEGMENT];
} segment;

INLINE void unpack_segment(segment *pixels, uint4 words) {
    UNROLLED_FOR (int i = 0; i < SEGMENT; i++)
        pixels->at[i] = (short)(word_of(words, i / 2) >> i % 2 * 16);
}

INLINE uint4 pack_segment(const segment *pixels) {
#define TWO_PIXELS(i) pick_bytes(pixels->at[i], pixels->at[i + 1], 0x5410)
    return (uint4)(TWO_PIXELS(0), TWO_PIXELS(2), TWO_PIXELS(4), TWO_PIXELS(6));
}

INLINE void drop_pixels(segment *pixels, uint dropped) {
    UNROLLED_FOR (int i = 0; i < SEGMENT; i++)
        pixels->at[i] = dropped >> i & 1 ? INVALID : pixels->at[i];
}

/* The left-right check and the screen. Pixels past the row's end become invalid. */
INLINE void check_segment(segment *pixels, int x, int y, int width, global const uint *right_best,
                          int pitch, int lr_tolerance, screen by) {
    if (x + SEGMENT > width)
        drop_pixels(pixels, UINT_MAX << (width - x));
    uint dropped = 0;
    const bool blank = is_blank(by, x, y, width);
    if (lr_tolerance >= 0) {
        UNROLLED_FOR (int i = 0; i < SEGMENT; i++)
            dropped |= fails_lr_check(right_best, y * pitch + x + i, pixels->at[i], lr_tolerance)
                       << i;
    }
    if (by.highest < SHRT_MAX) {
        UNROLLED_FOR (int i = 0; i < SEGMENT; i++)
            dropped |= (pixels->at[i] > by.highest) << i;
    }
    const int end = by.mask_x_step ? min(x + SEGMENT, width) : x;
    ROLLED_FOR (int column = x; column < end; column++)
        dropped |= is_masked(by, column, y) << (column - x);
    drop_pixels(pixels, blank ? UINT_MAX : dropped);
}
