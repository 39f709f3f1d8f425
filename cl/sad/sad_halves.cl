/* Tiled SAD block matching in 16-bit halves, for GPUs with 64 registers and no memory of their own
 * to stage rows in: Mali's Bifrost and Valhall.
 *
 * A work-group walks down a tile that is RUNS x RUN pixels wide. A work-item holds the window costs
 * of a run at four disparities, in 32 registers. For each row:
 *   1. It adds the row that enters the windows, read straight from the prefilter's planes. It keeps
 *      a running sum along the row, and a window takes that sum at its right end less that at its
 *      left, so no register depends on its size.
 *   2. It writes the costs to local memory, a row to a pixel.
 *   3. It takes a pixel and selects its disparity (select.cl).
 *   4. It subtracts the row that leaves. Both rows at once would not fit into the registers.
 *
 * A run's left pixels start on a multiple of 16 bytes, and its right ones on a word. Macros unroll
 * the run: Mesa leaves a long loop rolled, and then keeps its arrays in memory. */

#define RADIUS (WINDOW / 2)
#define RUN 16
#define TILE_WIDTH (RUNS * RUN)
#define ITEMS_PER_RUN (RANGE / 4)
#define COLUMNS (RUN + WINDOW - 1)

#define EACH_OF_4(DO, i) DO(i) DO(i + 1) DO(i + 2) DO(i + 3)
#define EACH_PIXEL(DO) EACH_OF_4(DO, 0) EACH_OF_4(DO, 4) EACH_OF_4(DO, 8) EACH_OF_4(DO, 12)
#define EACH_WORD(DO) EACH_OF_4(DO, 0) EACH_OF_4(DO, 4) EACH_OF_4(DO, 8)

INLINE ushort4 widen(uint word) {
    return convert_ushort4(as_uchar4(word));
}

INLINE uint2 distances(ushort left, ushort4 right) {
    return as_uint2(sub_sat((ushort4)left, right)) + as_uint2(sub_sat(right, (ushort4)left));
}

/* Halves may borrow from each other on the way; the costs come out whole. */
#define COLUMN(c, pixel, partners)                                                                 \
    if ((c) < COLUMNS) {                                                                           \
        if ((c) < RUN)                                                                             \
            costs[(c) % RUN] -= sum;                                                               \
        const uint2 more = distances(own.pixel, others.partners);                                  \
        sum = enters ? sum + more : sum - more;                                                    \
        if ((c) >= WINDOW - 1)                                                                     \
            costs[((c) + 2 * RUN - (WINDOW - 1)) % RUN] += sum;                                    \
    }

/* Of the eight right pixels, the first belongs to the highest disparity. */
#define FOUR_COLUMNS(i)                                                                            \
    if (4 * (i) < COLUMNS) {                                                                       \
        const ushort4 own = widen(word_of(AT(uint4, planes, left + 16 * ((i) / 4)), (i) % 4));     \
        others = (ushort8)(others.hi, widen(AT(uint, planes, right + 4 * (i) + 4)));               \
        COLUMN(4 * (i), s0, s3210)                                                                 \
        COLUMN(4 * (i) + 1, s1, s4321)                                                             \
        COLUMN(4 * (i) + 2, s2, s5432)                                                             \
        COLUMN(4 * (i) + 3, s3, s6543)                                                             \
    }

/* Adds a row to a run's windows, or subtracts it. `left` and `right` count bytes. */
INLINE void move_windows(uint2 costs[RUN], global const uint *planes, uint left, uint right,
                         bool enters) {
    ushort8 others = widen(AT(uint, planes, right)).s01230123;
    uint2 sum = 0;
    EACH_WORD(FOUR_COLUMNS)
}

#define CLEAR(x) costs[x] = 0;
#define PUBLISH(x) rows[run * RUN + (x)].half_chunk[span] = costs[x];

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sad_halves(global const uint *planes, int plane_words, int left_origin, int right_origin,
           int height, int tile_height, SELECTION_ARGUMENTS) {
    local cost_row rows[TILE_WIDTH];
    const selection wanted = SELECTION;
    const uint item = get_local_id(0), run = item / ITEMS_PER_RUN, span = item % ITEMS_PER_RUN;
    const int tile_x = GROUP_X * TILE_WIDTH, first_x = tile_x + run * RUN - RADIUS;
    const int top = get_global_id(1) * tile_height, pitch = 4 * plane_words;

    /* The planes' margins cover every cost that competes, so the others may read anywhere. */
    const int last_start = pitch - (COLUMNS + 4 + 15) / 16 * 16;
    const int partner_x = first_x - min_disparity - 4 * (int)span - 3;
    const uint left = min(first_x + left_origin, last_start);
    const uint right = height * pitch + clamp(partner_x + right_origin, 0, last_start);

    uint2 costs[RUN];
    EACH_PIXEL(CLEAR)
#define ROW(y) (clamp(y, 0, height - 1) * pitch)
    ROLLED_FOR (int y = top - RADIUS; y < top + RADIUS; y++)
        move_windows(costs, planes, left + ROW(y), right + ROW(y), true);
    for (int y = top; y < min(top + tile_height, height); y++) {
        move_windows(costs, planes, left + ROW(y + RADIUS), right + ROW(y + RADIUS), true);
        EACH_PIXEL(PUBLISH)
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int first = 0; first < TILE_WIDTH; first += GROUP_SIZE) {
            const int i = first + item;
            if (i < min(TILE_WIDTH, width - tile_x))
                select_pixel(wanted, rows + i, tile_x + i, y);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        move_windows(costs, planes, left + ROW(y - RADIUS), right + ROW(y - RADIUS), false);
    }
}
