/* Tiled SAD block matching. A cell's cost takes the same few operations for any window.
 *
 * A work-group walks down a tile that is RUNS x RUN pixels wide. For each row:
 *   1. It stages the row that enters the window and the row that leaves it. Each half of a staged
 *      word is a pixel's (entering, leaving):
 *        left[i]  = L(x), L(x)        x  = tile's x - RADIUS + i
 *        right[i] = R(xr + 1), R(xr)  xr = tile's x - RADIUS - min_disparity - RANGE + 1 + 2i
 *      A left and a right word thus meet at two disparities. Local memory is the bottleneck, so the
 *      right words in between are put together from their neighbours, and not staged.
 *   2. A work-item owns a run of RUN pixels at SPAN disparities. It keeps their column sums in
 *      registers, two disparities to a word, and updates a word with one byte_differences.
 *   3. It slides the window along its run and writes the costs to local memory, a row to a pixel.
 *   4. A work-item takes a pixel and selects its disparity (select.cl).
 *
 * RANGE is the number of disparities, rounded up to a multiple of 16 and of SPAN. GROUP_SIZE
 * fills whole warps: work-items beyond the SUMMING_ITEMS share only steps 1 and 4. */

#define RADIUS (WINDOW / 2)
#define TILE_WIDTH (RUNS * RUN)
#define ITEMS_PER_RUN (RANGE / SPAN)
#define SUMMING_ITEMS (RUNS * ITEMS_PER_RUN)
#define COLUMNS (RUN + WINDOW - 1)
#define PAIRS (SPAN / 2)

/* Staging moves four pixels at a time. */
#define FOURS(pixels) (((pixels) + 3) / 4)
#define LEFT_FOURS FOURS(TILE_WIDTH + WINDOW - 1)
#define RIGHT_FOURS FOURS(TILE_WIDTH + WINDOW - 1 + RANGE - 1)
#define ROUNDS(count) (((count) + GROUP_SIZE - 1) / GROUP_SIZE)

/* A work-item's share of the entering and the leaving row: read from the planes a step ahead, to
 * hide the latency. */
typedef struct fetched_rows {
    uint2 left[ROUNDS(LEFT_FOURS)], right[ROUNDS(RIGHT_FOURS)];
} fetched_rows;

typedef struct tile_source {
    global const uint *planes;
    int plane_words, height;
    int left_word, right_word; /* of the tile's first pixels; may lie outside the row */
} tile_source;

INLINE void fetch_rows(fetched_rows *rows, tile_source source, int entering, int leaving) {
    const int item = get_local_id(0), last_word = source.plane_words - 1;
    const uint right_plane = source.height * source.plane_words;
    const uint first = clamp(entering, 0, source.height - 1) * source.plane_words;
    const uint second = clamp(leaving, 0, source.height - 1) * source.plane_words;
    global const uint *planes = source.planes;
    UNROLLED_FOR (int i = 0; i < ROUNDS(LEFT_FOURS); i++) {
        const uint word = clamp(source.left_word + item + i * GROUP_SIZE, 0, last_word);
        rows->left[i] = (uint2)(planes[first + word], planes[second + word]);
    }
    UNROLLED_FOR (int i = 0; i < ROUNDS(RIGHT_FOURS); i++) {
        const uint word =
            right_plane + clamp(source.right_word + item + i * GROUP_SIZE, 0, last_word);
        rows->right[i] = (uint2)(planes[first + word], planes[second + word]);
    }
}

INLINE void stage_rows(const fetched_rows *rows, local uint4 *left, local uint2 *right) {
#define STAGED(picks) pick_bytes(in.s0, in.s1, picks)
    UNROLLED_FOR (int i = 0; i < ROUNDS(LEFT_FOURS); i++) {
        const int four = get_local_id(0) + i * GROUP_SIZE;
        const uint2 in = rows->left[i];
        if (four < LEFT_FOURS)
            left[four] = (uint4)(STAGED(0x4040), STAGED(0x5151), STAGED(0x6262), STAGED(0x7373));
    }
    UNROLLED_FOR (int i = 0; i < ROUNDS(RIGHT_FOURS); i++) {
        const int four = get_local_id(0) + i * GROUP_SIZE;
        const uint2 in = rows->right[i];
        if (four < RIGHT_FOURS)
            right[four] = (uint2)(STAGED(0x4051), STAGED(0x6273));
    }
}

/* Staged pixels i + 1 and i. */
INLINE uint right_pixels(local const uint2 *right, int i) {
    const uint2 four = right[i / 4];
    if (i % 2 == 0)
        return i % 4 ? four.s1 : four.s0;
    return i % 4 == 1 ? bytes_from(four.s1, four.s0, 2)
                      : bytes_from(right[i / 4 + 1].s0, four.s1, 2);
}

/* Without an instruction for it, compilers go byte by byte. Whole words are several times faster,
 * and more so if each byte's top bit is spare. */
INLINE uint pixel_differences(uint a, uint b) {
    if (NVIDIA)
        return byte_differences(a, b);
    const uint biased = (a | TOP_BITS) - (SEVEN_BIT_PIXELS ? b : b & ~TOP_BITS);
    const uint below = (SEVEN_BIT_PIXELS ? ~biased : bitselect(~biased, b, a ^ b)) & TOP_BITS;
    const uint ones = below >> 7;
    if (SEVEN_BIT_PIXELS)
        return ((biased ^ (below - ones)) & ~TOP_BITS) + ones;
    const uint swap = (a ^ b) & ((below << 1) - ones);
    return (a ^ swap) - (b ^ swap);
}

/* Adds the entering row, and the other row `weight` times. In each half, the differences are
 * entering + 256 x other, so one multiply-add corrects the 256. No sum ends up outside its half. */
INLINE void update_columns(uint columns[COLUMNS][PAIRS], local const uint4 *left,
                           local const uint2 *right, int weight) {
    UNROLLED_FOR (int c = 0; c < COLUMNS; c++) {
        /* Compilers would start all loads at once, which takes two more registers a column. */
        if (!AMPLE_REGISTERS && COLUMNS > 20 && c % 4 == 0)
            mem_fence(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int pair = 0; pair < PAIRS; pair++) {
            const uint differences = pixel_differences(
                word_of(left[c / 4], c % 4), right_pixels(right, c + SPAN - 2 - 2 * pair));
            columns[c][pair] += differences + odd_bytes(differences) * (weight - 256);
        }
    }
}

/* Writes the costs of the run's pixels at the four disparities from 4 x vector. */
INLINE void slide_window(uint columns[COLUMNS][PAIRS], int pair, local cost_row *rows, int vector) {
#if WIDE
#define COLUMN(c) convert_uint4(as_ushort4((uint2)(columns[c][pair], columns[c][pair + 1])))
#define COSTS(x) rows[x].chunk[vector]
    uint4 window = 0;
#else
#define COLUMN(c) (uint2)(columns[c][pair], columns[c][pair + 1])
#define COSTS(x) rows[x].half_chunk[vector]
    uint2 window = 0;
#endif
    UNROLLED_FOR (int c = 0; c < WINDOW; c++)
        window += COLUMN(c);
    COSTS(0) = window;
    UNROLLED_FOR (int x = 1; x < RUN; x++) {
        window += COLUMN(x + WINDOW - 1) - COLUMN(x - 1);
        COSTS(x) = window;
    }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sad_tiled(global const uint *planes, int plane_words, int left_origin, int right_origin, int height,
          int tile_height, SELECTION_ARGUMENTS) {
    local uint4 left[LEFT_FOURS];
    local uint2 right[RIGHT_FOURS];
    local cost_row costs[TILE_WIDTH];

    const selection wanted = SELECTION;
    const int item = get_local_id(0);
    const bool sums = GROUP_SIZE == SUMMING_ITEMS || item < SUMMING_ITEMS;
    const int own_run = sums ? item / ITEMS_PER_RUN : 0, span = item % ITEMS_PER_RUN;
    const int tile_x = GROUP_X * TILE_WIDTH;
    const int top = get_global_id(1) * tile_height, bottom = min(top + tile_height, height);
    const tile_source source = {planes, plane_words, height, (tile_x - RADIUS + left_origin) >> 2,
                                (tile_x - RADIUS - min_disparity - RANGE + 1 + right_origin) >> 2};

    uint columns[COLUMNS][PAIRS];
    UNROLLED_FOR (int i = 0; i < COLUMNS * PAIRS; i++)
        columns[i / PAIRS][i % PAIRS] = 0;

    /* The RADIUS steps before the top row fill the columns, two rows at a time. */
    fetched_rows fetched;
    fetch_rows(&fetched, source, top, top - RADIUS);
    for (int y = top - RADIUS; y < bottom; y++) {
        stage_rows(&fetched, left, right);
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_rows(&fetched, source, y + 1 + RADIUS, y < top ? y + 1 : y - RADIUS);

        const int run = own_run + NOT_INVARIANT(y + RADIUS);
        update_columns(columns, left + run * (RUN / 4),
                       right + run * (RUN / 4) + (ITEMS_PER_RUN - 1 - span) * (SPAN / 4),
                       clamp(top - y, -1, 1));
        if (y >= top && sums) {
            UNROLLED_FOR (int vector = 0; vector < SPAN / 4; vector++)
                slide_window(columns, 2 * vector, costs + run * RUN, span * (SPAN / 4) + vector);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        ROLLED_FOR (int round = 0; round < ROUNDS(TILE_WIDTH); round++) {
            const int i = item + round * GROUP_SIZE + NOT_INVARIANT(y);
            if (y >= top && i < min(TILE_WIDTH, width - tile_x))
                select_pixel(wanted, costs + i, tile_x + i, y);
        }
    }
}
