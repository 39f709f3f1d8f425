/* Tiled SAD block matching. A cell's cost takes the same few operations for any window.
 *
 * A work-group walks down a tile that is RUNS x RUN pixels wide. For each row:
 *   1. It stages the row that enters the window and the row that leaves it. A staged word is
 *      (entering, leaving) for one disparity in its low half, and for the next in its high half:
 *        left[i]  = L(x), L(x)          with x  = tile's x - RADIUS + i
 *        right[i] = R(xr), R(xr - 1)    with xr = that x - min_disparity - RANGE + 2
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

/* Staging moves vectors of four words. */
#define VECTORS(words) (((words) + 3) / 4)
#define LEFT_VECTORS VECTORS(TILE_WIDTH + WINDOW - 1)
#define RIGHT_VECTORS VECTORS(TILE_WIDTH + WINDOW - 1 + RANGE - 2)
#define ROUNDS(vectors) (((vectors) + GROUP_SIZE - 1) / GROUP_SIZE)

/* A work-item's share of two rows: read from the planes a step ahead, to hide the latency. */
typedef struct fetched_rows {
    uint2 left[ROUNDS(LEFT_VECTORS)];   /* entering, leaving */
    uint4 right[ROUNDS(RIGHT_VECTORS)]; /* the same, then both for the next four pixels */
} fetched_rows;

typedef struct tile_source {
    global const uint *planes;
    int plane_words, height;
    int left_word, right_word; /* of the tile's first vectors; may lie outside the row */
} tile_source;

INLINE void fetch_rows(fetched_rows *rows, tile_source source, int entering, int leaving) {
    const int item = get_local_id(0), last_word = source.plane_words - 1;
    const uint right_plane = source.height * source.plane_words;
    const uint first = clamp(entering, 0, source.height - 1) * source.plane_words;
    const uint second = clamp(leaving, 0, source.height - 1) * source.plane_words;
    global const uint *planes = source.planes;
    UNROLLED_FOR (int i = 0; i < ROUNDS(LEFT_VECTORS); i++) {
        const uint word = clamp(source.left_word + item + i * GROUP_SIZE, 0, last_word);
        rows->left[i] = (uint2)(planes[first + word], planes[second + word]);
    }
    UNROLLED_FOR (int i = 0; i < ROUNDS(RIGHT_VECTORS); i++) {
        const int unclamped = source.right_word + item + i * GROUP_SIZE;
        const uint word = right_plane + clamp(unclamped, 0, last_word);
        const uint next = right_plane + clamp(unclamped + 1, 0, last_word);
        rows->right[i] = (uint4)(planes[first + word], planes[second + word], planes[first + next],
                                 planes[second + next]);
    }
}

INLINE void stage_rows(const fetched_rows *rows, local uint4 *left, local uint4 *right) {
    UNROLLED_FOR (int i = 0; i < ROUNDS(LEFT_VECTORS); i++) {
        const int vector = get_local_id(0) + i * GROUP_SIZE;
        const uint2 in = rows->left[i];
        if (vector < LEFT_VECTORS)
            left[vector] =
                (uint4)(pick_bytes(in.s0, in.s1, 0x4040), pick_bytes(in.s0, in.s1, 0x5151),
                        pick_bytes(in.s0, in.s1, 0x6262), pick_bytes(in.s0, in.s1, 0x7373));
    }
    UNROLLED_FOR (int i = 0; i < ROUNDS(RIGHT_VECTORS); i++) {
        const int vector = get_local_id(0) + i * GROUP_SIZE;
        const uint4 in = rows->right[i];
        const uint third = pick_bytes(in.s0, in.s1, 0x6273);
        if (vector < RIGHT_VECTORS)
            right[vector] =
                (uint4)(pick_bytes(in.s0, in.s1, 0x4051), pick_bytes(in.s0, in.s1, 0x5162), third,
                        pick_bytes(pick_bytes(in.s2, in.s3, 0x4040), third, 0x5410));
    }
}

/* Adds the entering row, and the other row `weight` times. In each half, the differences are
 * entering + 256 x other, so one multiply-add corrects the 256. No sum ends up outside its half. */
INLINE void update_columns(uint columns[COLUMNS][PAIRS], local const uint4 *left,
                           local const uint4 *right, int weight) {
    UNROLLED_FOR (int c = 0; c < COLUMNS; c++) {
        /* Compilers would start all loads at once, which takes two more registers a column. */
        if (!AMPLE_REGISTERS && COLUMNS > 20 && c % 4 == 0)
            mem_fence(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int pair = 0; pair < PAIRS; pair++) {
            const int i = c + SPAN - 2 - 2 * pair;
            const uint differences =
                byte_differences(word_of(left[c / 4], c % 4), word_of(right[i / 4], i % 4));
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
    local uint4 left[LEFT_VECTORS], right[RIGHT_VECTORS];
    local cost_row costs[TILE_WIDTH];

    const selection wanted = SELECTION;
    const int item = get_local_id(0);
    const bool sums = GROUP_SIZE == SUMMING_ITEMS || item < SUMMING_ITEMS;
    const int run = sums ? item / ITEMS_PER_RUN : 0, span = item % ITEMS_PER_RUN;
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

        update_columns(columns, left + run * (RUN / 4),
                       right + run * (RUN / 4) + (ITEMS_PER_RUN - 1 - span) * (SPAN / 4),
                       clamp(top - y, -1, 1));
        if (y >= top && sums) {
            UNROLLED_FOR (int vector = 0; vector < SPAN / 4; vector++)
                slide_window(columns, 2 * vector, costs + run * RUN, span * (SPAN / 4) + vector);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = item; y >= top && i < min(TILE_WIDTH, width - tile_x); i += GROUP_SIZE)
            select_pixel(wanted, costs + i, tile_x + i, y);
    }
}
