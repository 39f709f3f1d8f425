/* What the kernels of semi-global matching share. They work on one strip of rows at a time:
 * `census` describes the pixels, `sgm_paths` starts the paths, and `sgm_select` ends the last, adds
 * the others and selects.
 *
 * `pitch` is the width rounded up to a multiple of 16. For each row of the strip:
 *   descriptors  the left view's row, then the right view's, which is PADDED_RANGE longer: pixel x
 *                meets disparity index i at entry x + PADDED_RANGE - i of it
 *   penalties    a row for each path: p1 | p2 << 8 for the step onto a pixel. Both are 0 where the
 *                step enters or leaves the image, which makes the path forget what went before
 *   costs        for each stored path and pixel, RANGE bytes, in the order of the paths' kernel
 *
 * The costs have a further row above the strip and one below, from which the paths enter; a cell
 * moves 6 bytes in all. sgm_blocks.cl stores less, in a layout of its own. Two real costs add up
 * within a byte. */

#define DOWN 0
#define UP 1
#define RIGHT 2
#define LEFT 3
#define PATHS 4
#define STORED_PATHS 3
#define NO_PATH 255

typedef struct strip {
    global uint *descriptors;
    global ushort *penalties;
    global uchar *costs;
    int pitch, top, rows;
} strip;

#define STRIP_ARGUMENTS                                                                            \
    global uint *descriptors, global ushort *penalties, global uchar *costs, int pitch, int top,   \
        int rows
#define STRIP                                                                                      \
    { descriptors, penalties, costs, pitch, top, rows }

INLINE global uint *left_at(strip s, int x, int row) {
    return s.descriptors + (row * (2 * s.pitch + PADDED_RANGE) + x);
}

/* At disparity index 0. */
INLINE global uint *right_at(strip s, int x, int row) {
    return left_at(s, x + s.pitch + PADDED_RANGE, row);
}

INLINE global ushort *penalty_at(strip s, int path, int x, int row) {
    return s.penalties + ((row * PATHS + path) * s.pitch + x);
}

INLINE global uchar *costs_at(strip s, int path, int x, int row) {
    return s.costs + (size_t)(((row + 1) * STORED_PATHS + path) * s.pitch + x) * RANGE;
}

/* For words or vectors of them. OpenCL 1.1 has no popcount. */
#if __OPENCL_C_VERSION__ >= 120
#define BIT_COUNT(bits) popcount(bits)
#else
#define COUNTS_OF_2(bits) ((bits) - ((bits) >> 1 & 0x55555555u))
#define COUNTS_OF_4(bits)                                                                          \
    ((COUNTS_OF_2(bits) & 0x33333333u) + (COUNTS_OF_2(bits) >> 2 & 0x33333333u))
#define COUNTS_OF_8(bits) ((COUNTS_OF_4(bits) + (COUNTS_OF_4(bits) >> 4)) & 0x0f0f0f0fu)
#define BIT_COUNT(bits) (COUNTS_OF_8(bits) * 0x01010101u >> 24)
#endif
