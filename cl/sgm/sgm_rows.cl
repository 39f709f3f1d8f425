/* The horizontal paths of sgm_blocks.cl, and selection. A subgroup takes a row. Its pairs hold the
 * left half and the mirrored right half: step k is at pixels k and pitch - 1 - k.
 *
 * The sums of BATCH steps gather in local memory, and then each of the first 2 x BATCH lanes
 * selects for one of their pixels. */

#define PART (BATCH < BLOCK ? BATCH : BLOCK) /* of a block, that one batch holds */

/* The inward path's, after block `index`. */
INLINE global uint2 *row_checkpoint(strip s, int row, int index) {
    return bytes_at(s, s.rows / BLOCK + 2 + row / BLOCK,
                    row % BLOCK * (s.pitch / (2 * BLOCK)) + index);
}

typedef struct both_halves {
    neighbours left, right;
} both_halves;

INLINE void fetch_row(both_halves *out, strip s, int row, int index) {
    fetch_neighbours(&out->left, s, RIGHT, index * BLOCK, row, BLOCK);
    fetch_neighbours(&out->right, s, LEFT, s.pitch - (index + 1) * BLOCK, row, BLOCK);
}

INLINE void match_row(block *out, const both_halves *pixels, strip s) {
    const uint2 left = penalties_of(&pixels->left, s), right = penalties_of(&pixels->right, s);
    UNROLLED_FOR (int step = 0; step < BLOCK; step++) {
        match_pair(&out->costs[step], &pixels->left, step, &pixels->right, BLOCK - 1 - step);
        unpack_penalty(&out->penalties[step],
                       pick_bytes(step < 2 ? left.s0 : left.s1, step < 2 ? right.s1 : right.s0,
                                  step % 2 ? 0x5432 : 0x7610));
    }
}

INLINE void sweep_row(const lane *self, strip s, int row) {
    const int blocks = s.pitch / (2 * BLOCK);
    cells inward = self->unused;
    both_halves earlier;
    ROLLED_FOR (int index = -LEAD; index < blocks; index++) {
        both_halves fetched;
        if (index + LEAD < blocks)
            fetch_row(&fetched, s, row, index + LEAD);
        if (index >= 0) {
            block through;
            match_row(&through, LEAD ? &earlier : &fetched, s);
            sweep_blocks(&inward, self, &through, 1);
            store_cells(row_checkpoint(s, row, index), &inward);
        }
        earlier = fetched;
    }
}

/* The columns' groups come first, and take `column_steps` steps. A launch of only the lower half's
 * groups can thus take the upward path through the whole strip. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sgm_paths(STRIP_ARGUMENTS, int disparities, int column_steps) {
    local mailbox shared;
    const strip s = STRIP;
    lane self;
    init_lane(&self, &shared, disparities);
    const int group = same_for_group(GROUP_X), row_group = group - 2 * groups_across(s);
    if (row_group < 0)
        sweep_columns(&self, s, columns_of(s, group), column_steps / BLOCK);
    else
        sweep_row(&self, s, min(row_group * SUBGROUPS + (int)OWN_SUBGROUP, rows - 1));
}

/* ---- The outward paths ---- */

/* At the middle, the two halves trade paths. */
INLINE void turn_outward(outward_path *outward, strip s, int row) {
    cell_bytes middle;
    load_bytes(&middle, row_checkpoint(s, row, s.pitch / (2 * BLOCK) - 1));
    unpack_cells(&outward->inward, &middle);
    UNROLLED_FOR (int i = 0; i < FOURS; i++)
        middle.four[i] = middle.four[i] << 16 | middle.four[i] >> 16;
    unpack_cells(&outward->latest, &middle);
    unpack_penalty(&outward->leaving, *penalty_at(s, RIGHT, s.pitch / 2, row) * 0x10001u);
}

typedef struct row_inputs {
    both_halves pixels;
    cell_bytes checkpoint, left_sums[BLOCK / 2], right_sums[BLOCK / 2];
} row_inputs;

/* The first block's path enters without penalties, so any checkpoint will do for it. */
INLINE void fetch_row_inputs(row_inputs *out, strip s, int row, int index) {
    UNROLLED_FOR (int i = 0; i < BLOCK / 2; i++) {
        const int half_x = index * (BLOCK / 2) + i;
        load_bytes(&out->left_sums[i], vertical_sums_at(s, row, half_x));
        load_bytes(&out->right_sums[i], vertical_sums_at(s, row, s.pitch / 2 - 1 - half_x));
    }
    load_bytes(&out->checkpoint, row_checkpoint(s, row, max(index - 1, 0)));
    fetch_row(&out->pixels, s, row, index);
}

INLINE uint2 add_vertical(pair first, pair second, uint bytes) {
    return (uint2)(word_from(first) + (bytes & 0x00ff00ff), word_from(second) + odd_bytes(bytes));
}

/* Of one step, into the rows of its two pixels. */
INLINE void write_totals(local cost_row *left, local cost_row *right, const cells *sums,
                         const row_inputs *vertical, int step) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const pair *at = sums->at + 4 * i;
        const uint four = OWN_LANE * FOURS + i;
        const uint2 on_left = vertical->left_sums[step / 2].four[i],
                    on_right = vertical->right_sums[step / 2].four[i];
        if (RANGE < PADDED_RANGE && four >= RANGE / 4)
            return;
        left->half_chunk[four] = add_vertical(low_halves(at[0], at[1]), low_halves(at[2], at[3]),
                                              step % 2 ? on_left.s1 : on_left.s0);
        right->half_chunk[four] = add_vertical(high_halves(at[0], at[1]), high_halves(at[2], at[3]),
                                               step % 2 ? on_right.s0 : on_right.s1);
    }
}

INLINE void select_batch(selection wanted, local cost_row *totals, strip s, int first_step, int y) {
    const int place = OWN_LANE, step = first_step + place % BATCH;
    const int x = place < BATCH ? step : s.pitch - 1 - step;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place < 2 * BATCH && step < s.pitch / 2 && x < wanted.width)
        select_pixel(wanted, totals + place, x, y);
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void finish_block(outward_path *outward, const lane *self, const row_inputs *inputs,
                         selection wanted, local cost_row *totals, strip s, int row, int index) {
    block through;
    cells sums[BLOCK];
    match_row(&through, &inputs->pixels, s);
    sum_block(sums, &inputs->checkpoint, outward, self, &through);
    UNROLLED_FOR (int part = BLOCK - PART; part >= 0; part -= PART) {
        const uint step = index * BLOCK + part;
        local cost_row *left = totals + step % BATCH, *right = left + BATCH;
        UNROLLED_FOR (int i = 0; i < PART; i++)
            write_totals(left + i, right + i, &sums[part + i], inputs, part + i);
        if (step % BATCH == 0)
            select_batch(wanted, totals, s, step, s.top + row);
    }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sgm_select(STRIP_ARGUMENTS, SELECTION_ARGUMENTS, int image_rows) {
    local mailbox shared;
    local cost_row group_totals[SUBGROUPS][2 * BATCH];
    local cost_row *totals = group_totals[OWN_SUBGROUP];
    const strip s = STRIP;
    const selection wanted = SELECTION;
    lane self;
    init_lane(&self, &shared, disparities);
    const int row = min((int)(get_global_id(0) / SUBGROUP), image_rows - 1);
    const int blocks = pitch / (2 * BLOCK);

    outward_path outward;
    turn_outward(&outward, s, row);
    row_inputs earlier;
    ROLLED_FOR (int index = blocks - 1 + LEAD; index >= 0; index--) {
        row_inputs fetched;
        if (index >= LEAD)
            fetch_row_inputs(&fetched, s, row, index - LEAD);
        self.shared = &shared + NOT_INVARIANT(index);
        if (index < blocks)
            finish_block(&outward, &self, LEAD ? &earlier : &fetched, wanted, totals, s, row,
                         index);
        earlier = fetched;
    }
}
