/* The speckle filter's first kernel (see speckle.cl), with the tile in local memory. It applies the
 * left-right check and the screen as it loads.
 *
 * A work-item owns a strip of STRIP pixels of one column. A run is a stretch of a strip that is
 * linked from top to bottom, and its first pixel stands for it in the tile's union-find forest.
 * Sets of a strip's rows are bit masks. */

#define STRIP 8
#define TILE_PIXELS (SPECKLE_WIDTH * SPECKLE_HEIGHT)
#define TILE_ITEMS (TILE_PIXELS / STRIP)
#define ROW_GROUPS (SPECKLE_WIDTH / TEXTURE_GROUP)

/* A root's tally is its region's size, plus ON_BORDER for each run on the tile's border. It is then
 * replaced by the verdict: a label, or DROP. */
#define ON_BORDER 0x10000
#define DROP 0x100

DEFINE_UNION_FIND(local)

INLINE int highest_bit(uint mask) {
    return 31 - clz(mask);
}

/* The first pixel of the run that holds `row`. */
INLINE uint run_head(uint strip_top, uint heads, int row) {
    return strip_top + highest_bit(heads & ((2u << row) - 1)) * SPECKLE_WIDTH;
}

kernel __attribute__((reqd_work_group_size(TILE_ITEMS, 1, 1))) void
speckle_tiled(global short *map, global const uint *right_best, int pitch, int width, int height,
              int lr_tolerance, int range, uint max_size, global uchar *labels,
              global uint *node_parent, global uint *node_size, SCREEN_ARGUMENTS) {
    local short values[TILE_PIXELS];
    local uint parent[TILE_PIXELS], tally[TILE_PIXELS];
    local uint sizes[TILE_NODES], last_label;
    local uint blank[TILE_ITEMS]; /* Mesa cannot make a byte of a bool on Midgard */

    const int item = get_local_id(0);
    const int column = item % SPECKLE_WIDTH, first_row = item / SPECKLE_WIDTH * STRIP;
    const uint top = first_row * SPECKLE_WIDTH + column;
    const int x = GROUP_X * SPECKLE_WIDTH + column;
    const int y = get_global_id(1) * SPECKLE_HEIGHT + first_row;
    const int rows = x < width ? height - y : 0;

    /* Load the strip. The tile has as many texture groups as work-items, so each tests one. */
    const screen by = SCREEN;
    int value[STRIP];
    UNROLLED_FOR (int i = 0; i < STRIP; i++)
        value[i] = i < rows ? map[(y + i) * pitch + x] : INVALID;
    UNROLLED_FOR (int i = 0; i < STRIP; i++)
        value[i] = lr_checked(right_best, (y + i) * pitch + x, value[i], lr_tolerance);
    const int group_x = x - column + item % ROW_GROUPS * TEXTURE_GROUP;
    const int group_y = y - first_row + item / ROW_GROUPS;
    blank[item] = group_x < width && group_y < height && is_blank(by, group_x, group_y, width);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR (int i = 0; i < STRIP; i++)
        value[i] = blank[top / TEXTURE_GROUP + i * ROW_GROUPS] ? INVALID
                                                               : screened(by, x, y + i, value[i]);

    /* Cut it into runs. */
    uint valid = 0, continued = 0, head = top;
    UNROLLED_FOR (int i = 0; i < STRIP; i++) {
        const uint pixel = top + i * SPECKLE_WIDTH;
        const bool continues = i > 0 && linked(value[i], value[max(i - 1, 0)], range);
        head = continues ? head : pixel;
        valid |= (value[i] != INVALID) << i;
        continued |= continues << i;
        values[pixel] = value[i];
        parent[pixel] = head;
        tally[pixel] = 0;
    }
    const uint heads = valid & ~continued;
    for (int i = item; i < TILE_NODES; i += TILE_ITEMS)
        sizes[i] = 0;
    if (item == 0)
        last_label = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Join runs to the left and upwards. A link that closes a square of links adds nothing. */
    uint to_left = 0, left_continued = 0;
    int left[STRIP];
    UNROLLED_FOR (int i = 0; i < STRIP; i++) {
        left[i] = column ? values[top + i * SPECKLE_WIDTH - 1] : INVALID;
        to_left |= linked(value[i], left[i], range) << i;
        left_continued |= linked(left[i], left[max(i - 1, 0)], range) << i;
    }
    for (uint joins = to_left & ~(to_left << 1 & continued & left_continued); joins;) {
        const int row = highest_bit(joins);
        joins ^= 1u << row;
        unite_local(parent, run_head(top, heads, row), top + row * SPECKLE_WIDTH - 1);
    }
    if (first_row) {
        const int above = values[top - SPECKLE_WIDTH];
        const bool closes_square = (to_left & 1) &&
                                   linked(values[top - SPECKLE_WIDTH - 1], above, range) &&
                                   linked(values[top - SPECKLE_WIDTH - 1], left[0], range);
        if (!closes_square && linked(value[0], above, range))
            unite_local(parent, top, top - SPECKLE_WIDTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Point each run straight at its root, and count it there. */
    const uint border = column == 0 || column == SPECKLE_WIDTH - 1
                            ? UINT_MAX
                            : (first_row == 0) | (first_row == SPECKLE_HEIGHT - STRIP)
                                                     << (STRIP - 1);
    uint roots = 0;
    for (uint left_over = valid; left_over;) {
        const int row = highest_bit(heads & left_over);
        const uint run = left_over >> row << row, pixel = top + row * SPECKLE_WIDTH;
        const uint root = find_local(parent, pixel);
        left_over ^= run;
        roots |= (root == pixel) << row;
        atomic_add(tally + root, highest_bit(run) + 1 - row + (run & border ? ON_BORDER : 0));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    while (roots) {
        const int row = highest_bit(roots);
        roots ^= 1u << row;
        local uint *root = tally + top + row * SPECKLE_WIDTH;
        const uint size = *root % ON_BORDER;
        uint verdict = size > max_size ? LARGE_REGION : DROP;
        if (verdict == DROP && *root >= ON_BORDER) {
            verdict = atomic_inc(&last_label) + 1;
            sizes[verdict] = size;
        }
        *root = verdict;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint verdict = 0;
    UNROLLED_FOR (int i = 0; i < STRIP; i++) {
        if (!(continued >> i & 1))
            verdict = tally[parent[top + i * SPECKLE_WIDTH]];
        if (i < rows) {
            map[(y + i) * pitch + x] = verdict == DROP ? INVALID : value[i];
            labels[(y + i) * pitch + x] = (uchar)verdict;
        }
    }
    const uint nodes = first_node(x, y, width);
    for (int i = item; i < TILE_NODES; i += TILE_ITEMS) {
        node_parent[nodes + i] = nodes + i;
        node_size[nodes + i] = sizes[i];
    }
}
