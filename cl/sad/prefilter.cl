/* The prefilter: both images, as the planes that matching reads.
 *
 * A plane's row is `plane_words` words of four pixels. Its byte b holds pixel x = b - origin, with
 * x clamped to the image, so its first and last words only repeat the edges: clamping a word's
 * index clamps its pixels. The host picks each origin so that matching reads whole words.
 *
 * A work-item makes one word in each of PREFILTER_ROWS rows, for the view get_global_id(2). It
 * also clears `right_best` of the left-right check, which saves a launch. */

#define PREFILTER_ROWS 4

INLINE int4 load_pixels(global const uchar *row, int4 x) {
    return (int4)(row[x.s0], row[x.s1], row[x.s2], row[x.s3]);
}

INLINE int4 horizontal_steps(global const uchar *image, uint stride, int y, int4 x, int width) {
    global const uchar *row = image + (size_t)y * stride;
    if (x.s0 > 0 && x.s3 < width - 1) {
        row += x.s0;
        const int4 before = (int4)(row[-1], row[0], row[1], row[2]);
        return (int4)(before.s23, row[3], row[4]) - before;
    }
    return load_pixels(row, min(x + 1, (int4)(width - 1))) - load_pixels(row, max(x - 1, (int4)0));
}

kernel void prefilter(global const uchar *left, uint left_stride, int left_origin,
                      global const uchar *right, uint right_stride, int right_origin, int width,
                      int height, int cap, global uint *planes, int plane_words,
                      global uint4 *right_best, int clear_right_best) {
    const int word = get_global_id(0);
    const int top = get_global_id(1) * PREFILTER_ROWS;
    const int view = get_global_id(2);
    if (word >= plane_words || top >= height)
        return;
    global const uchar *image = view ? right : left;
    const uint stride = view ? right_stride : left_stride;
    const int origin = view ? right_origin : left_origin;
    const int4 x = clamp(4 * word - origin + (int4)(0, 1, 2, 3), (int4)0, (int4)(width - 1));
    global uint *out = planes + (size_t)(view * height + top) * plane_words + word;

    int4 filtered[PREFILTER_ROWS];
    if (cap) {
        int4 steps[PREFILTER_ROWS + 2];
        UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS + 2; i++)
            steps[i] = horizontal_steps(image, stride, clamp(top + i - 1, 0, height - 1), x, width);
        UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++)
            filtered[i] =
                clamp(steps[i] + 2 * steps[i + 1] + steps[i + 2], (int4)-cap, (int4)cap) + cap;
    } else {
        UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++)
            filtered[i] = load_pixels(image + (size_t)min(top + i, height - 1) * stride, x);
    }
    UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++) {
        if (top + i < height)
            out[i * plane_words] = as_uint(convert_uchar4(filtered[i]));
        if (clear_right_best && view && top + i < height)
            right_best[(top + i) * plane_words + word] = NO_MATCH;
    }
}
