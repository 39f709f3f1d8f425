/* Fills the holes in each row. Maps have packed rows.
 *
 * `valid` has a bit for each pixel, 32 to a word with the first pixel in the highest bit, and whole
 * words for each row. With it, a pixel finds the ends of even a long hole in few steps. */

kernel void mark_valid(global const short *measured, int width, int words, global uint *valid) {
    const int word = get_global_id(0), y = get_global_id(1);
    if (word >= words)
        return;
    uint bits = 0;
    UNROLLED_FOR (int i = 0; i < 32; i++) {
        const int x = word * 32 + i;
        bits = bits << 1 | ((x < width) & (measured[y * width + min(x, width - 1)] != INVALID));
    }
    valid[y * words + word] = bits;
}

/* -1 if there is none. */
INLINE int valid_before(global const uint *row, int x) {
    int word = x / 32;
    uint bits = row[word] & ~(UINT_MAX >> x % 32);
    while (!bits && word > 0)
        bits = row[--word];
    return bits ? word * 32 + (int)clz(bits & -bits) : -1;
}

/* `width` if there is none. */
INLINE int valid_after(global const uint *row, int words, int width, int x) {
    int word = x / 32;
    uint bits = row[word] & UINT_MAX >> x % 32;
    while (!bits && word < words - 1)
        bits = row[++word];
    return bits ? word * 32 + (int)clz(bits) : width;
}

kernel void fill(global const short *measured, int width, int words, global const uint *valid,
                 int farthest, global short *filled) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    global const short *row = measured + y * width;
    int disparity = row[x];
    if (disparity == INVALID) {
        const int before = valid_before(valid + y * words, x);
        const int after = valid_after(valid + y * words, words, width, x), length = after - before;
        int left = before >= 0 ? row[before] : farthest;
        const int right = after < width ? row[after] : left;
        if (before < 0 || before * FIXED_SCALE < right)
            left = right;
        disparity = (int)abs(left - right) <= FILL_STEP + FILL_SLOPE * length
                        ? (left * (after - x) + right * (x - before)) / length
                        : min(left, right);
    }
    filled[y * width + x] = disparity;
}
