/* The kernels that can end a frame, by writing the caller's format. */

#define OUTPUT_ROWS 4

INLINE void store_segment(global uchar *row, int x, int width, const segment *pixels,
                          bool as_floats) {
    global short *first = (global short *)row + x;
    if (!as_floats && x + SEGMENT <= width && (size_t)first % sizeof(uint4) == 0) {
        *(global uint4 *)first = pack_segment(pixels);
        return;
    }
    UNROLLED_FOR (int i = 0; i < SEGMENT; i++) {
        if (x + i < width)
            store_disparity(row, x + i, pixels->at[i], as_floats);
    }
}

/* Ends the speckle filter if it has begun, and otherwise applies the left-right check and the
 * screen. A work-item takes a segment. */
kernel void apply_filters(global const short *map, int pitch, int width,
                          global const uint *right_best, int lr_tolerance,
                          global const uchar *labels, global const uint *nodes, int drops_speckles,
                          global uchar *out, uint out_stride, int as_floats, SCREEN_ARGUMENTS) {
    const screen by = SCREEN;
    const int x = get_global_id(0) * SEGMENT, y = get_global_id(1);
    if (x >= width)
        return;
    segment pixels;
    unpack_segment(&pixels, AT(uint4, map, 2 * (y * pitch + x)));
    if (drops_speckles)
        drop_pixels(&pixels, speckles_among(AT(uint2, labels, y * pitch + x), nodes,
                                            first_node(x, y, width)));
    else
        check_segment(&pixels, x, y, width, right_best, pitch, lr_tolerance, by);
    store_segment(out + (size_t)y * out_stride, x, width, &pixels, as_floats);
}

/* A work-item takes OUTPUT_ROWS pixels of one column. */
kernel void deliver(global const short *map, int width, int height, DELIVERY_ARGUMENTS) {
    const delivery to = DELIVERY;
    const int x = get_global_id(0), top = get_global_id(1) * OUTPUT_ROWS;
    if (x >= width)
        return;
    int disparity[OUTPUT_ROWS];
    UNROLLED_FOR (int i = 0; i < OUTPUT_ROWS; i++)
        disparity[i] = map[min(top + i, height - 1) * width + x];
    UNROLLED_FOR (int i = 0; i < OUTPUT_ROWS; i++) {
        if (top + i < height)
            deliver_pixel(to, x, top + i, width, disparity[i]);
    }
}
