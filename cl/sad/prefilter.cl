/* The prefilter: both images, as the planes that matching reads.
 *
 * A plane's row is `plane_words` words of four pixels. Its byte b holds pixel x = b - origin, with
 * x clamped to the image, so its first and last words only repeat the edges: clamping a word's
 * index clamps its pixels. The host picks each origin so that matching reads whole words.
 *
 * A work-item makes one word in each of PREFILTER_ROWS rows of the plane get_global_id(2): the left
 * and the right view's gradients, and then, for SGM, their intensities. It also clears `right_best`
 * of the left-right check, which saves a launch. */

#define PREFILTER_ROWS 4
#define IMAGE_ROW(y) (image + (size_t)clamp(y, 0, height - 1) * stride)

INLINE int4 load_pixels(global const uchar *row, int4 x) {
    return (int4)(row[x.s0], row[x.s1], row[x.s2], row[x.s3]);
}

INLINE int4 steps_at_edge(global const uchar *row, int4 x, int width) {
    return load_pixels(row, min(x + 1, (int4)(width - 1))) - load_pixels(row, max(x - 1, (int4)0));
}

INLINE int4 steps_from(global const uchar *first) {
    const int4 before = (int4)(first[-1], first[0], first[1], first[2]);
    return (int4)(before.s23, first[3], first[4]) - before;
}

kernel void prefilter(global const uchar *left, uint left_stride, int left_origin,
                      global const uchar *right, uint right_stride, int right_origin, int width,
                      int height, int cap, global uint *planes, int plane_words,
                      global uint4 *right_best, int clear_right_best) {
    const int word = get_global_id(0);
    const int top = get_global_id(1) * PREFILTER_ROWS;
    const int plane = get_global_id(2), view = plane % 2;
    if (word >= plane_words || top >= height)
        return;
    global const uchar *image = view ? right : left;
    const uint stride = view ? right_stride : left_stride;
    const int origin = view ? right_origin : left_origin;
    const int4 x = clamp(4 * word - origin + (int4)(0, 1, 2, 3), (int4)0, (int4)(width - 1));
    global uint *out = planes + (size_t)(plane * height + top) * plane_words + word;

    /* First, so that it goes on while the loads are waited for. The views share the rows. */
    UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i += 2) {
        if (clear_right_best && plane < 2 && top + i + view < height)
            right_best[(top + i + view) * plane_words + word] = NO_MATCH;
    }

    int4 filtered[PREFILTER_ROWS];
    if (cap && plane < 2) {
        int4 steps[PREFILTER_ROWS + 2];
        /* One branch for all rows, so that their loads overlap. */
        if (x.s0 > 0 && x.s3 < width - 1) {
            UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS + 2; i++)
                steps[i] = steps_from(IMAGE_ROW(top + i - 1) + x.s0);
        } else {
            UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS + 2; i++)
                steps[i] = steps_at_edge(IMAGE_ROW(top + i - 1), x, width);
        }
        UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++)
            filtered[i] =
                clamp(steps[i] + 2 * steps[i + 1] + steps[i + 2], (int4)-cap, (int4)cap) + cap;
    } else {
        UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++)
            filtered[i] = load_pixels(IMAGE_ROW(top + i), x);
    }
    UNROLLED_FOR (int i = 0; i < PREFILTER_ROWS; i++) {
        if (top + i < height)
            out[i * plane_words] = as_uint(convert_uchar4(filtered[i]));
    }
}
