/* The stages around matching for a calibrated rig: rectification, and the mask.
 *
 * A mesh holds, for each corner of the view's 8x8 cells, its place in the raw image in 64ths of a
 * pixel. The rectified views are padded to whole cells, so a work-item writes its block of
 * BLOCK x BLOCK pixels as words, with no test. The view is get_global_id(2). */

#define CELL 8
#define BLOCK 4
#define SUBPIXELS 64

INLINE int4 four_neighbours(global const uchar *upper, global const uchar *lower, uint before,
                            uint after) {
    return (int4)(upper[before], upper[after], lower[before], lower[after]);
}

#define SAMPLE_AT(lane)                                                                            \
    four_neighbours(raw + (size_t)upper.lane * stride, raw + (size_t)lower.lane * stride,          \
                    before.lane, after.lane)

/* Four bilinear samples, as a word. The places lie within the image. */
INLINE uint sample_four(global const uchar *raw, uint stride, int4 x, int4 y) {
    const int4 right_share = x & (SUBPIXELS - 1), lower_share = y & (SUBPIXELS - 1);
    const uint4 before = as_uint4(x >> 6), after = as_uint4((x + SUBPIXELS - 1) >> 6);
    const uint4 upper = as_uint4(y >> 6), lower = as_uint4((y + SUBPIXELS - 1) >> 6);
    const int4 a = SAMPLE_AT(s0), b = SAMPLE_AT(s1), c = SAMPLE_AT(s2), d = SAMPLE_AT(s3);
    const int4 left_share = SUBPIXELS - right_share;
    const int4 above =
        (int4)(a.s0, b.s0, c.s0, d.s0) * left_share + (int4)(a.s1, b.s1, c.s1, d.s1) * right_share;
    const int4 below =
        (int4)(a.s2, b.s2, c.s2, d.s2) * left_share + (int4)(a.s3, b.s3, c.s3, d.s3) * right_share;
    const int4 sum = above * SUBPIXELS + (below - above) * lower_share;
    return as_uint(convert_uchar4((sum + SUBPIXELS * SUBPIXELS / 2) >> 12));
}

kernel void rectify(global const uchar *left, uint left_stride, global const int2 *left_mesh,
                    global uint *left_out, global const uchar *right, uint right_stride,
                    global const int2 *right_mesh, global uint *right_out, int raw_width,
                    int raw_height, int mesh_columns) {
    const int x = get_global_id(0) * BLOCK, y = get_global_id(1) * BLOCK, view = get_global_id(2);
    const int pitch = (mesh_columns - 1) * CELL;
    if (x >= pitch)
        return;
    global const uchar *raw = view ? right : left;
    global const int2 *above = (view ? right_mesh : left_mesh) + y / CELL * mesh_columns + x / CELL;
    global const int2 *below = above + mesh_columns;
    global uint *out = (view ? right_out : left_out) + (y * pitch + x) / BLOCK;

    /* Along the cell's upper and lower edges, then down the block's columns. */
    const int4 across = x % CELL + (int4)(0, 1, 2, 3), back = CELL - across;
    const int4 top_x = above[0].x * back + above[1].x * across;
    const int4 top_y = above[0].y * back + above[1].y * across;
    const int4 step_x = below[0].x * back + below[1].x * across - top_x;
    const int4 step_y = below[0].y * back + below[1].y * across - top_y;
    uint words[BLOCK];
    UNROLLED_FOR (int i = 0; i < BLOCK; i++) {
        const int down = y % CELL + i;
        const int4 from_x = (top_x * CELL + step_x * down + 32) >> 6;
        const int4 from_y = (top_y * CELL + step_y * down + 32) >> 6;
        words[i] = sample_four(raw, view ? right_stride : left_stride,
                               clamp(from_x, (int4)0, (int4)((raw_width - 1) * SUBPIXELS)),
                               clamp(from_y, (int4)0, (int4)((raw_height - 1) * SUBPIXELS)));
    }
    UNROLLED_FOR (int i = 0; i < BLOCK; i++)
        out[i * (pitch / BLOCK)] = words[i];
}

/* A row's two runs of pixels that come from inside the raw image: start, end, start, end. */
INLINE bool is_inside(ushort4 runs, int x) {
    return (x >= runs.s0 && x < runs.s1) || (x >= runs.s2 && x < runs.s3);
}

/* Delivers the map, which may be to where it is, without the pixels that lie outside their raw
 * image, have matched one that does, or lie outside the limits. A work-item takes BLOCK pixels of
 * one column. */
kernel void mask(global const short *map, int width, int height, global const ushort4 *left_inside,
                 global const ushort4 *right_inside, int lowest, int highest, DELIVERY_ARGUMENTS) {
    const delivery to = DELIVERY;
    const int x = get_global_id(0), top = get_global_id(1) * BLOCK;
    if (x >= width)
        return;
    int disparity[BLOCK];
    UNROLLED_FOR (int i = 0; i < BLOCK; i++) {
        const int y = min(top + i, height - 1), found = map[y * width + x];
        const int partner = clamp(x - ((found + FIXED_SCALE / 2) >> 4), 0, width - 1);
        const bool seen = is_inside(left_inside[y], x) && is_inside(right_inside[y], partner);
        disparity[i] = seen && found >= lowest && found <= highest ? found : INVALID;
    }
    UNROLLED_FOR (int i = 0; i < BLOCK; i++) {
        if (top + i < height)
            deliver_pixel(to, x, top + i, width, disparity[i]);
    }
}
