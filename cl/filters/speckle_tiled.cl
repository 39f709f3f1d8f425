/* The speckle filter's first kernel (see speckle.cl), with the tile in local memory. It applies the
 * left-right check and the screen as it loads.
 *
 * A work-item owns a segment (segment.cl). A run is a stretch of a tile's row that is linked from
 * left to right. Its first pixel, the head, stands for it in the tile's union-find forest, in which
 * a lower pixel is the parent. A row's links are bit masks, a byte from each of its work-items. */

#define TILE_PIXELS (SPECKLE_WIDTH * SPECKLE_HEIGHT)
#define TILE_ITEMS (TILE_PIXELS / SEGMENT)
#define ROW_ITEMS (SPECKLE_WIDTH / SEGMENT)
#define ALL_COLUMNS (UINT_MAX >> (32 - SPECKLE_WIDTH))

/* A root's tally is its region's size, plus ON_BORDER for each piece on the tile's border. It is
 * then replaced by the verdict: a label, or DROP. */
#define ON_BORDER 0x10000
#define DROP 0x100

typedef union row_mask {
    uint word;
    uchar byte[4];
} row_mask;

typedef union tile_words {
    uint4 vector[TILE_PIXELS / 4];
    uint word[TILE_PIXELS];
} tile_words;

typedef struct tile {
    uint4 values[TILE_ITEMS];
    tile_words parent, tally;
    row_mask to_left[SPECKLE_HEIGHT], upward[SPECKLE_HEIGHT];
    uint last_label;
} tile;

/* Of the work-item's segment. */
#define ITEM ((uint)get_local_id(0))
#define ROW (ITEM / ROW_ITEMS)
#define ROW_START (ROW * SPECKLE_WIDTH)
#define COLUMN (ITEM % ROW_ITEMS * SEGMENT)
#define OWN_COLUMNS (((1u << SEGMENT) - 1) << COLUMN)

/* Removes a set's last column, and returns it. */
INLINE int take_last(uint *set) {
    const int column = 31 - clz(*set);
    *set ^= 1u << column;
    return column;
}

/* The column at which the run through `column` starts. */
INLINE int run_start(uint to_left, int column) {
    return column - clz(~to_left << (31 - column));
}

/* The pixels that follow one of `set` in their run: a carry runs along a chain of links. */
INLINE uint after_in_run(uint set, uint to_right) {
    return ((set & to_right) + to_right) ^ (to_right & ~set);
}

/* As find_root. */
INLINE uint find_in_tile(volatile local uint *parent, uint pixel) {
    uint root = SHARED_LOAD(parent + pixel);
    for (uint next; (next = SHARED_LOAD(parent + root)) != root; root = next)
        SHARED_STORE(parent + pixel, next);
    return root;
}

INLINE void unite_in_tile(volatile local uint *parent, uint a, uint b) {
    while (a != b) {
        const uint root_a = find_in_tile(parent, a), root_b = find_in_tile(parent, b);
        const uint high = max(root_a, root_b);
        b = min(root_a, root_b);
        a = high == b ? b : atomic_cmpxchg(parent + high, high, b);
        a = a == high ? b : a;
    }
}

INLINE void start_segment(local tile *t, const segment *own) {
    t->values[ITEM] = pack_segment(own);
    UNROLLED_FOR (int i = 0; i < 2; i++) {
        t->parent.vector[2 * ITEM + i] = SEGMENT * ITEM + 4 * i + (uint4)(0, 1, 2, 3);
        t->tally.vector[2 * ITEM + i] = 0;
    }
    if (ITEM == 0)
        t->last_label = 0;
}

/* Returns the valid columns. */
INLINE uint find_links(local tile *t, const segment *own, int range) {
    segment above;
    unpack_segment(&above, t->values[ROW ? ITEM - ROW_ITEMS : ITEM]);
    int left = COLUMN ? (int)t->values[ITEM - 1].s3 >> 16 : INVALID;
    uint valid = 0, to_left = 0, upward = 0;
    UNROLLED_FOR (int i = 0; i < SEGMENT; i++) {
        valid |= (own->at[i] != INVALID) << i;
        to_left |= linked(own->at[i], left, range) << i;
        upward |= linked(own->at[i], above.at[i], range) << i;
        left = own->at[i];
    }
    t->to_left[ROW].byte[COLUMN / SEGMENT] = to_left;
    t->upward[ROW].byte[COLUMN / SEGMENT] = ROW ? upward : 0;
    return valid << COLUMN;
}

/* The links of the work-item's row, and those of the row above. */
typedef struct links {
    uint to_left, upward, above_to_left;
} links;

INLINE uint head_at(const links *row, int column) {
    return ROW_START + run_start(row->to_left, column);
}

INLINE uint head_above(const links *row, int column) {
    return ROW_START - SPECKLE_WIDTH + run_start(row->above_to_left, column);
}

/* A link that closes a square of links adds nothing, and a run's first needs no search. Returns the
 * columns of the others. */
INLINE uint make_first_joins(local tile *t, const links *row) {
    const uint joins = row->upward & ~(row->upward << 1 & row->to_left & row->above_to_left);
    const uint later = after_in_run(joins, row->to_left >> 1);
    for (uint first = joins & ~later & OWN_COLUMNS; first;) {
        const int column = take_last(&first);
        t->parent.word[head_at(row, column)] = head_above(row, column);
    }
    return joins & later & OWN_COLUMNS;
}

/* While all work-items can help: the later joins are few, and would walk whole chains alone. */
INLINE void shorten_chains(local tile *t, const links *row) {
    for (uint heads = (row->upward | row->to_left >> 1) & ~row->to_left & OWN_COLUMNS; heads;)
        find_in_tile(t->parent.word, ROW_START + take_last(&heads));
}

INLINE void make_joins(local tile *t, const links *row, uint joins) {
    while (joins) {
        const int column = take_last(&joins);
        unite_in_tile(t->parent.word, head_at(row, column), head_above(row, column));
    }
}

/* Points each run straight at its root, and counts the segment's piece of it there. Returns the
 * columns that are roots. */
INLINE uint count_regions(local tile *t, const links *row, uint uncounted) {
    const uint border =
        ROW == 0 || ROW == SPECKLE_HEIGHT - 1 ? UINT_MAX : 1 | 1u << (SPECKLE_WIDTH - 1);
    uint roots = 0;
    while (uncounted) {
        const int last = 31 - clz(uncounted), start = run_start(row->to_left, last);
        const uint piece = uncounted >> start << start;
        const uint root = find_in_tile(t->parent.word, ROW_START + start);
        uncounted ^= piece;
        roots |= (uint)(root == ROW_START + start) << start;
        atomic_add(t->tally.word + root,
                   last + 1 - max(start, (int)COLUMN) + (piece & border ? ON_BORDER : 0));
    }
    return roots & OWN_COLUMNS;
}

INLINE void judge_regions(local tile *t, uint roots, uint max_size, global uint *tile_nodes) {
    while (roots) {
        local uint *tally = t->tally.word + ROW_START + take_last(&roots);
        const uint size = *tally % ON_BORDER;
        uint verdict = size > max_size ? LARGE_REGION : DROP;
        if (verdict == DROP && *tally >= ON_BORDER) {
            verdict = atomic_inc(&t->last_label) + 1;
            tile_nodes[verdict] = ROOT + size;
        }
        *tally = verdict;
    }
}

INLINE void store_verdicts(local const tile *t, const links *row, global uint4 *map,
                           global uint2 *labels) {
    segment own;
    unpack_segment(&own, t->values[ITEM]);
    uint words[2] = {0, 0}, verdict = t->tally.word[t->parent.word[head_at(row, COLUMN)]];
    UNROLLED_FOR (int i = 0; i < SEGMENT; i++) {
        if (i > 0 && !(row->to_left >> (COLUMN + i) & 1))
            verdict = t->tally.word[t->parent.word[SEGMENT * ITEM + i]];
        own.at[i] = verdict == DROP ? INVALID : own.at[i];
        words[i / 4] |= (verdict & 0xff) << i % 4 * 8;
    }
    *map = pack_segment(&own);
    *labels = (uint2)(words[0], words[1]);
}

kernel __attribute__((reqd_work_group_size(TILE_ITEMS, 1, 1))) void
speckle_tiled(global short *map, global const uint *right_best, int pitch, int width, int height,
              int lr_tolerance, int range, uint max_size, global uchar *labels, global uint *nodes,
              SCREEN_ARGUMENTS) {
    local tile t;
    const screen by = SCREEN;
    const int x = GROUP_X * SPECKLE_WIDTH + COLUMN, y = get_global_id(1) * SPECKLE_HEIGHT + ROW;
    const bool inside = x < width && y < height;
    global uint4 *own_map = (global uint4 *)(map + (y * pitch + x));

    segment own;
    unpack_segment(&own, inside ? *own_map : INVALID_PIXELS);
    if (inside)
        check_segment(&own, x, y, width, right_best, pitch, lr_tolerance, by);
    start_segment(&t, &own);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint valid = find_links(&t, &own, range);
    barrier(CLK_LOCAL_MEM_FENCE);
    const links row = {t.to_left[ROW].word & ALL_COLUMNS, t.upward[ROW].word & ALL_COLUMNS,
                       t.to_left[ROW ? ROW - 1 : 0].word & ALL_COLUMNS};
    const uint later_joins = make_first_joins(&t, &row);
    barrier(CLK_LOCAL_MEM_FENCE);
    shorten_chains(&t, &row);
    barrier(CLK_LOCAL_MEM_FENCE);
    make_joins(&t, &row, later_joins);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint roots = count_regions(&t, &row, valid);
    barrier(CLK_LOCAL_MEM_FENCE);
    judge_regions(&t, roots, max_size, nodes + first_node(x, y, width));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (inside)
        store_verdicts(&t, &row, own_map, (global uint2 *)(labels + (y * pitch + x)));
}
