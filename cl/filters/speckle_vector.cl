/* The speckle filter's first kernel (see speckle.cl), with no local memory and no barriers. It
 * applies the left-right check and the screen as it loads.
 *
 * A work-item owns a tile of 8 x 16 pixels. A set of its pixels is four words, with a half for each
 * column and a bit for each row, so a region floods in registers. Mesa would give each half of a
 * ushort8 a register, which is more than its Midgard compiler can cope with. */

typedef uint4 pixel_set;

#define TOP_ROW 0x00010001u
#define TILE_BORDER ((pixel_set)(0x8001ffff, 0x80018001, 0x80018001, 0xffff8001))

INLINE uint joined_words(pixel_set set) {
    return set.s0 | set.s1 | set.s2 | set.s3;
}

INLINE bool is_empty(pixel_set set) {
    return !joined_words(set);
}

/* Moving sideways wraps around the tile. */
INLINE pixel_set moved_right(pixel_set set) {
    return set << 16 | set.s3012 >> 16;
}

INLINE pixel_set moved_left(pixel_set set) {
    return set >> 16 | set.s1230 << 16;
}

INLINE uint pixel_count(pixel_set counts) {
    counts -= counts >> 1 & 0x55555555u;
    counts = (counts & 0x33333333u) + (counts >> 2 & 0x33333333u);
    counts = (counts + (counts >> 4)) & 0x0f0f0f0fu;
    return (counts.s0 + counts.s1 + counts.s2 + counts.s3) * 0x01010101u >> 24;
}

/* The top pixel of the leftmost column that has any. */
INLINE pixel_set first_pixel(pixel_set set) {
    const int first = set.s0 ? 0 : set.s1 ? 1 : set.s2 ? 2 : 3;
    return set & -set & as_uint4((int4)(0, 1, 2, 3) == (int4)first);
}

/* `down` and `right` are the pixels linked to their neighbour on that side. */
INLINE pixel_set flood(pixel_set region, pixel_set down, pixel_set right) {
    for (pixel_set before = 0; !is_empty(region ^ before);) {
        before = region;
        /* A carry runs down a chain of links. The last row has none, so none leaves a half. */
        region |= ((region & down) + down) ^ down;
        region |= (region >> 1 & down) | moved_right(region & right) | (moved_left(region) & right);
    }
    return region;
}

/* One row's pixels, from a bit for each column. */
INLINE pixel_set pixels_of_row(uint columns, int row) {
    return ((pixel_set)(columns | columns << 15) >> (uint4)(0, 2, 4, 6) & TOP_ROW) << row;
}

kernel void speckle_vector(global short *map, global const uint *right_best, int pitch, int width,
                           int height, int lr_tolerance, int range, uint max_size,
                           global uchar *labels, global uint *nodes, SCREEN_ARGUMENTS) {
    const int x = get_global_id(0) * SPECKLE_WIDTH, y = get_global_id(1) * SPECKLE_HEIGHT;
    if (x >= width)
        return;
    const int rows = min(SPECKLE_HEIGHT, height - y);
    const uint corner = y * pitch + x, step = pitch / SPECKLE_WIDTH;
    global uint4 *map_rows = (global uint4 *)(map + corner);
    global uint2 *label_rows = (global uint2 *)(labels + corner);

    const screen by = SCREEN;
    pixel_set unvisited = 0, down = 0, right = 0;
    segment above;
    unpack_segment(&above, INVALID_PIXELS);
    for (int row = 0; row < rows; row++) {
        segment own;
        unpack_segment(&own, map_rows[row * step]);
        check_segment(&own, x, y + row, width, right_best, pitch, lr_tolerance, by);
        map_rows[row * step] = pack_segment(&own);
        uint valid = 0, to_above = 0, to_left = 0;
        UNROLLED_FOR (int i = 0; i < SEGMENT; i++) {
            valid |= (own.at[i] != INVALID) << i;
            to_above |= linked(own.at[i], above.at[i], range) << i;
            to_left |= linked(own.at[i], own.at[max(i - 1, 0)], range) << i;
            above.at[i] = own.at[i];
        }
        unvisited |= pixels_of_row(valid, row);
        down |= pixels_of_row(to_above, row) >> 1;
        right |= pixels_of_row(to_left >> 1, row);
        label_rows[row * step] = 0;
    }

    /* Large regions stay. Small ones go if they lie within the tile, and otherwise get a node. */
    const uint first = first_node(x, y, width);
    uint label = 0;
    while (!is_empty(unvisited)) {
        const pixel_set region = flood(first_pixel(unvisited), down, right);
        const uint size = pixel_count(region);
        unvisited ^= region;
        if (size > max_size)
            continue;
        const bool settled = is_empty(region & TILE_BORDER);
        if (!settled)
            nodes[first + ++label] = ROOT + size;
        const uint both_halves = joined_words(region);
        for (uint left_over = (both_halves | both_halves >> 16) & 0xffff; left_over;) {
            const int row = 31 - clz(left_over);
            left_over ^= 1u << row;
            const pixel_set inside = region >> row & TOP_ROW;
            const uint4 bytes = (inside | inside >> 8) & 0x101;
            if (settled)
                map_rows[row * step] =
                    (map_rows[row * step] & ~(inside * 0xffff)) | inside * (ushort)INVALID;
            else
                label_rows[row * step] |= (bytes.even | bytes.odd << 16) * label;
        }
    }
}
