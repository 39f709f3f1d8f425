/* The kernels that can end a frame, by writing the caller's format. A work-item takes OUTPUT_ROWS
 * pixels of one column. */

#define OUTPUT_ROWS 4

/* Applies whichever of the left-right check, the screen and the speckle filter is still pending. */
kernel void apply_filters(global const short *map, int pitch, int width, int height,
                          global const uint *right_best, int lr_tolerance,
                          global const uchar *labels, global const uint *node_parent,
                          global const uint *node_size, uint max_speckle, global uchar *out,
                          uint out_stride, int as_floats, int screens, SCREEN_ARGUMENTS) {
    const screen by = SCREEN;
    const int x = get_global_id(0), top = get_global_id(1) * OUTPUT_ROWS;
    if (x >= width || top >= height)
        return;

    /* Loads come first, so that their latencies overlap. */
    int disparity[OUTPUT_ROWS];
    uint node[OUTPUT_ROWS];
    UNROLLED_FOR (int i = 0; i < OUTPUT_ROWS; i++) {
        const int y = min(top + i, height - 1);
        disparity[i] = lr_checked(right_best, y * pitch + x, map[y * pitch + x], lr_tolerance);
        node[i] = max_speckle ? node_at(labels, pitch, x, y, width) : LARGE_REGION;
    }
    uint dropped = 0; /* a bit for each row */
    ROLLED_FOR (int i = 0; screens && i < OUTPUT_ROWS && top + i < height; i++) {
        const int y = top + i;
        dropped |= (is_blank(by, x - x % TEXTURE_GROUP, y, width) ||
                    screened(by, x, y, map[y * pitch + x]) == INVALID)
                   << i;
    }
    UNROLLED_FOR (int i = 0; i < OUTPUT_ROWS; i++) {
        if (dropped >> i & 1 || is_speckle(node_parent, node_size, node[i], max_speckle))
            disparity[i] = INVALID;
    }
    UNROLLED_FOR (int i = 0; i < OUTPUT_ROWS; i++) {
        if (top + i >= height)
            return;
        store_disparity(out + (size_t)(top + i) * out_stride, x, disparity[i], as_floats);
    }
}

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
