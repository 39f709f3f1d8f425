/* The speckle filter's first kernel (see speckle.cl), with no local memory and no barriers. It
 * applies the left-right check as it loads.
 *
 * A work-item owns a tile of 8 x 16 pixels. A set of its pixels is one 128-bit vector, with a lane
 * for each column and a bit for each row, so a region floods in registers. */

typedef ushort8 pixel_set;

#define COLUMNS ((short8)(0, 1, 2, 3, 4, 5, 6, 7))
#define TILE_BORDER ((pixel_set)(0xffff, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0xffff))

INLINE bool is_empty(pixel_set set) {
    const uint4 words = as_uint4(set);
    return !(words.s0 | words.s1 | words.s2 | words.s3);
}

/* Moving sideways wraps around the tile. */
INLINE pixel_set moved_right(pixel_set set) {
    return set.s70123456;
}

INLINE pixel_set moved_left(pixel_set set) {
    return set.s12345670;
}

INLINE uint pixel_count(pixel_set set) {
    uint4 counts = as_uint4(set);
    counts -= counts >> 1 & 0x55555555u;
    counts = (counts & 0x33333333u) + (counts >> 2 & 0x33333333u);
    counts = (counts + (counts >> 4)) & 0x0f0f0f0fu;
    return (counts.s0 + counts.s1 + counts.s2 + counts.s3) * 0x01010101u >> 24;
}

/* The top pixel of the leftmost column that has any. */
INLINE pixel_set first_pixel(pixel_set set) {
    const uint4 words = as_uint4(set);
    const int first = words.s0 ? 0 : words.s1 ? 1 : words.s2 ? 2 : 3;
    return as_ushort8(words & -words & as_uint4((int4)(0, 1, 2, 3) == (int4)first));
}

/* `down` and `right` are the pixels linked to their neighbour on that side. */
INLINE pixel_set flood(pixel_set region, pixel_set down, pixel_set right) {
    for (pixel_set before = 0; !is_empty(region ^ before);) {
        before = region;
        /* A carry runs down a whole chain of links. */
        region |= ((region & down) + down) ^ down;
        region |= (region >> 1 & down) | moved_right(region & right) | (moved_left(region) & right);
    }
    return region;
}

/* As linked(), with all bits set for true. */
INLINE pixel_set linked_lanes(short8 a, short8 b, int range) {
    const short8 low = min(a, b);
    const ushort8 distance = as_ushort8(max(a, b)) - as_ushort8(low);
    return as_ushort8((low != (short8)INVALID) & (distance <= (ushort8)range));
}

kernel void speckle_vector(global short *map, global const uint *right_best, int pitch, int width,
                           int height, int lr_tolerance, int range, uint max_size,
                           global uchar *labels, global uint *node_parent, global uint *node_size) {
    const int x = get_global_id(0) * SPECKLE_WIDTH, y = get_global_id(1) * SPECKLE_HEIGHT;
    if (x >= width)
        return;
    const int columns = min(SPECKLE_WIDTH, width - x), rows = min(SPECKLE_HEIGHT, height - y);
    const uint corner = y * pitch + x, step = pitch / SPECKLE_WIDTH;
    global short8 *map_rows = (global short8 *)(map + corner);
    global uchar8 *label_rows = (global uchar8 *)(labels + corner);

    for (int row = 0; row < rows && lr_tolerance >= 0; row++)
        for (uint pixel = corner + row * pitch, end = pixel + columns; pixel < end; pixel++)
            map[pixel] = lr_checked(right_best, pixel, map[pixel], lr_tolerance);

    pixel_set unvisited = 0, down = 0, right = 0;
    short8 above = INVALID;
    for (int row = 0; row < rows; row++) {
        const short8 values = COLUMNS < (short8)columns ? map_rows[row * step] : (short8)INVALID;
        const short8 beside = (short8)(values.s1234, values.s567, (short)INVALID);
        const pixel_set this_row = (ushort)(1 << row);
        unvisited |= this_row & as_ushort8(values != (short8)INVALID);
        down |= this_row >> 1 & linked_lanes(values, above, range);
        right |= this_row & linked_lanes(values, beside, range);
        above = values;
        label_rows[row * step] = 0;
    }

    /* Large regions stay. Small ones go if they lie within the tile, and otherwise get a node. */
    const uint nodes = first_node(x, y, width);
    uchar label = 0;
    while (!is_empty(unvisited)) {
        const pixel_set region = flood(first_pixel(unvisited), down, right);
        const uint size = pixel_count(region);
        unvisited ^= region;
        if (size > max_size)
            continue;
        const bool settled = is_empty(region & TILE_BORDER);
        if (!settled)
            node_size[nodes + ++label] = size;
        const ushort4 halved = region.lo | region.hi;
        for (uint left_over = halved.s0 | halved.s1 | halved.s2 | halved.s3; left_over;) {
            const int row = 31 - clz(left_over);
            left_over ^= 1u << row;
            const ushort8 inside = region >> (ushort8)row & (ushort8)1;
            if (settled)
                map_rows[row * step] =
                    inside != (ushort8)0 ? (short8)INVALID : map_rows[row * step];
            else
                label_rows[row * step] |= convert_uchar8(inside) * label;
        }
    }
    node_size[nodes + label + 1] = 0;
    for (uint node = nodes; node <= nodes + label; node++)
        node_parent[node] = node;
}
