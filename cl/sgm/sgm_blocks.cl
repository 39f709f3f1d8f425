/* The paths, by subgroups (subgroup.cl), which recompute costs where storing them would be slower.
 *
 * Every column and row of a strip is cut in the middle, and each half into blocks of BLOCK pixels.
 * In a half, one path runs inward and the other outward.
 *   1. `sgm_paths` takes all inward paths to the middle, and leaves a checkpoint after each block.
 *   2. `sgm_columns` takes the vertical paths on outward. In each block it runs the inward path
 *      again, from its checkpoint, and stores the sum of the two.
 *   3. `sgm_select` does the same along the rows, adds the stored sums, and selects.
 * A cell thus moves 3 bytes in all.
 *
 * A lane holds SPAN disparities of two lines, as pairs. A strip's `rows` and `pitch` are multiples
 * of 2 x BLOCK. Its `costs` are rows of PADDED_RANGE bytes a pixel:
 *   rows / BLOCK + 2   the columns' checkpoints. The paths enter from the first and the last
 *   rows / BLOCK       the rows' checkpoints
 *   rows               the sums of the vertical paths
 *
 * A subgroup past the strip's edge repeats the work of the last. */

#define BLOCK 4 /* a vector of descriptors, and a full rotation of the exchange's turns */
#define FOURS (SPAN / 4)

/* Steps depend on each other, so a line would wait for memory at every block. Where registers
 * allow, a loop therefore fetches a block a turn before it is used. The fetch is conditional and
 * the first turn does nothing else; otherwise compilers delay the loads, or wait for them at once.
 */
#define LEAD AMPLE_REGISTERS

/* A lane's part of a pixel on each of two lines. */
typedef struct cells {
    pair at[SPAN];
} cells;

/* ---- Stored costs. A lane has a vector for every four disparities of two pixels, and the lanes'
 * vectors interleave. ---- */

typedef struct cell_bytes {
    uint2 four[FOURS];
} cell_bytes;

/* Of pixels 2 x half_x and the next. */
INLINE global uint2 *bytes_at(strip s, int stored_row, uint half_x) {
    return (global uint2 *)(s.costs + (size_t)stored_row * s.pitch * PADDED_RANGE) +
           (half_x * FOURS * SUBGROUP + OWN_LANE);
}

/* A vector has a word for each pixel, with disparities 0, 2, 1 and 3 in its bytes. */
INLINE global uint2 *vertical_sums_at(strip s, int row, uint half_x) {
    return bytes_at(s, 2 * (s.rows / BLOCK + 1) + row, half_x);
}

INLINE void load_bytes(cell_bytes *bytes, global const uint2 *stored) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++)
        bytes->four[i] = stored[i * SUBGROUP];
}

INLINE pair low_bytes(uint word) {
    return pair_from(word & 0x00ff00ff);
}

INLINE pair high_bytes(uint word) {
    return pair_from(odd_bytes(word));
}

/* In a checkpoint, each pixel keeps its half of the words. */
INLINE void store_cells(global uint2 *checkpoint, const cells *path) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const pair *at = path->at + 4 * i;
        checkpoint[i * SUBGROUP] =
            (uint2)(word_from(at[0] + (at[1] << 8)), word_from(at[2] + (at[3] << 8)));
    }
}

INLINE void unpack_cells(cells *path, const cell_bytes *checkpoint) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const uint2 words = checkpoint->four[i];
        pair *at = path->at + 4 * i;
        at[0] = low_bytes(words.s0), at[1] = high_bytes(words.s0);
        at[2] = low_bytes(words.s1), at[3] = high_bytes(words.s1);
    }
}

/* ---- Matching costs ---- */

/* Two or four pixels side by side, which read almost the same right descriptors. */
typedef struct neighbours {
    uint4 left, right[FOURS + 1];
    uint2 penalties;
} neighbours;

/* For two pixels, entries are aligned only in twos. */
INLINE uint4 four_entries(global const uint *first, int pixels) {
    global const uint2 *twos = (global const uint2 *)first;
    return pixels == 4 ? *(global const uint4 *)first : (uint4)(twos[0], twos[1]);
}

INLINE void fetch_neighbours(neighbours *out, strip s, int path, int x, int row, int pixels) {
    global const uint *right = right_at(s, x - (OWN_LANE + 1) * SPAN, row);
    global const uint *left = left_at(s, x, row);
    global const ushort *penalties = penalty_at(s, path, x, row);
    UNROLLED_FOR (int i = 0; i < FOURS; i++)
        out->right[i] = four_entries(right + 4 * i, pixels);
    if (pixels == 4) {
        out->left = *(global const uint4 *)left;
        out->right[FOURS] = *(global const uint4 *)(right + SPAN);
        out->penalties = *(global const uint2 *)penalties;
    } else {
        out->left = ((global const uint2 *)left)->s0101;
        out->right[FOURS] = ((global const uint2 *)(right + SPAN))->s0101;
        out->penalties = *(global const uint *)penalties;
    }
}

/* The first right descriptor is not needed. But NVIDIA's assembler would reuse its register while
 * the load is under way, and so wait for it. It therefore meets a zero: the pitch is even. */
INLINE uint2 penalties_of(const neighbours *pixels, strip s) {
    return (uint2)(pixels->penalties.s0 | (LEAD ? pixels->right[0].s0 & (s.pitch & 1) : 0),
                   pixels->penalties.s1);
}

/* Of one of the pixels, at the lane's disparity i. */
INLINE uint match_cost(const neighbours *of, int pixel, int i) {
    const int entry = pixel + SPAN - i;
    return BIT_COUNT(word_of(of->left, pixel) ^ word_of(of->right[entry / 4], entry % 4));
}

INLINE void match_pair(cells *costs, const neighbours *low, int low_pixel, const neighbours *high,
                       int high_pixel) {
    UNROLLED_FOR (int i = 0; i < SPAN; i++)
        costs->at[i] = pair_of(match_cost(low, low_pixel, i), match_cost(high, high_pixel, i));
}

/* ---- One step of a path ---- */

typedef struct lane {
    local mailbox *shared;
    cells unused; /* HIGHEST_COST past the last disparity */
} lane;

INLINE void init_lane(lane *self, local mailbox *shared, int disparities) {
    subgroup_start(shared);
    self->shared = shared;
    UNROLLED_FOR (int i = 0; i < SPAN; i++) {
        const uint cost = PADDED && OWN_LANE * SPAN + i >= disparities ? HIGHEST_COST : 0;
        self->unused.at[i] = pair_of(cost, cost);
    }
}

typedef struct penalty {
    pair p1, gap; /* p2 - p1 */
} penalty;

/* `word` has each line's entry in a half. */
INLINE void unpack_penalty(penalty *out, uint word) {
    out->p1 = low_bytes(word);
    out->gap = high_bytes(word) - out->p1;
}

INLINE void offer_ends(exchange *ends, const cells *path) {
    ends->below = ends->least = path->at[0];
    ends->above = path->at[SPAN - 1];
    UNROLLED_FOR (int i = 1; i < SPAN; i++)
        ends->least = min_pairs(ends->least, path->at[i]);
}

INLINE void advance(cells *path, const lane *self, const exchange *ends, const cells *costs,
                    const penalty *step) {
    const pair jump = ends->least + step->gap;
    pair below = ends->below;
    UNROLLED_FOR (int i = 0; i < SPAN; i++) {
        const pair own = path->at[i], above = i + 1 < SPAN ? path->at[i + 1] : ends->above;
        const pair change = add_pairs(min_pairs(min_pairs(below, above), jump), step->p1);
        path->at[i] = (min_pairs(change, own) - ends->least + costs->at[i]) | self->unused.at[i];
        below = own;
    }
}

/* ---- A block ---- */

/* In inward order, with the penalties of the inward steps onto its pixels. */
typedef struct block {
    cells costs[BLOCK];
    penalty penalties[BLOCK];
} block;

/* Takes one or two inward paths through a block each. */
INLINE void sweep_blocks(cells *inward, const lane *self, const block *through, int paths) {
    UNROLLED_FOR (int step = 0; step < BLOCK; step++) {
        exchange ends[MAX_PATHS];
        UNROLLED_FOR (int i = 0; i < paths; i++)
            offer_ends(&ends[i], &inward[i]);
        subgroup_exchange(self->shared, step, ends, paths);
        UNROLLED_FOR (int i = 0; i < paths; i++)
            advance(&inward[i], self, &ends[i], &through[i].costs[step],
                    &through[i].penalties[step]);
    }
}

/* What passes from block to block, on the way out. */
typedef struct outward_path {
    cells latest;
    penalty leaving; /* a step costs the same in both directions */
    cells inward;    /* at the first pixel to come: the checkpoint of the block before */
} outward_path;

/* The inward path is at pixel `step`, and the outward one as far from the block's other end. */
INLINE void sum_step(cells *sums, cells *inward, outward_path *outward, const lane *self,
                     const block *through, int step) {
    const int back = BLOCK - 1 - step;
    exchange ends[MAX_PATHS];
    offer_ends(&ends[0], &outward->latest);
    offer_ends(&ends[1], inward);
    subgroup_exchange(self->shared, step, ends, back ? 2 : 1);
    advance(&outward->latest, self, &ends[0], &through->costs[back], &outward->leaving);
    outward->leaving = through->penalties[back];
    if (back)
        advance(inward, self, &ends[1], &through->costs[step], &through->penalties[step]);
    UNROLLED_FOR (int i = 0; i < SPAN; i++) {
        const pair in = back ? inward->at[i] : outward->inward.at[i];
        const pair out = outward->latest.at[i];
        sums[step].at[i] = step < back ? in : sums[step].at[i] + in;
        sums[back].at[i] = step < back ? out : sums[back].at[i] + out;
    }
}

/* Takes both paths through a block at once. Mesa would leave a loop of these steps rolled. */
INLINE void sum_block(cells *sums, const cell_bytes *checkpoint, outward_path *outward,
                      const lane *self, const block *through) {
    cells inward;
    unpack_cells(&inward, checkpoint);
    sum_step(sums, &inward, outward, self, through, 0);
    sum_step(sums, &inward, outward, self, through, 1);
    sum_step(sums, &inward, outward, self, through, 2);
    sum_step(sums, &inward, outward, self, through, 3);
    unpack_cells(&outward->inward, checkpoint);
}
