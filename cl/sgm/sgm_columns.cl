/* The vertical paths of sgm_blocks.cl. A subgroup takes COLUMNS neighbouring columns, in pairs, in
 * the upper or the lower half of the strip. */

#define PAIRS (COLUMNS / 2)

typedef struct columns {
    int x;
    int path; /* the inward one */
} columns;

INLINE int groups_across(strip s) {
    return (s.pitch / COLUMNS + SUBGROUPS - 1) / SUBGROUPS;
}

/* The lower half's groups come first. */
INLINE columns columns_of(strip s, int group) {
    const int across = groups_across(s);
    const int subgroup = (group < across ? group : group - across) * SUBGROUPS + OWN_SUBGROUP;
    const columns own = {min(COLUMNS * subgroup, s.pitch - COLUMNS), group < across ? UP : DOWN};
    return own;
}

INLINE int row_at(strip s, columns own, int index, int step) {
    return own.path == DOWN ? index * BLOCK + step : s.rows - 1 - index * BLOCK - step;
}

/* The inward path's, for one of the PAIRS, after so many blocks. */
INLINE global uint2 *column_checkpoint(strip s, columns own, int blocks, int which) {
    return bytes_at(s, own.path == DOWN ? blocks : s.rows / BLOCK + 1 - blocks, own.x / 2 + which);
}

INLINE void load_column_checkpoint(cell_bytes *bytes, strip s, columns own, int blocks) {
    UNROLLED_FOR (int i = 0; i < PAIRS; i++)
        load_bytes(&bytes[i], column_checkpoint(s, own, blocks, i));
}

typedef struct column_inputs {
    neighbours rows[BLOCK];
    cell_bytes checkpoint[PAIRS];
} column_inputs;

INLINE void fetch_columns(column_inputs *out, strip s, columns own, int index) {
    UNROLLED_FOR (int step = 0; step < BLOCK; step++)
        fetch_neighbours(&out->rows[step], s, own.path, own.x, row_at(s, own, index, step),
                         COLUMNS);
    load_column_checkpoint(out->checkpoint, s, own, index);
}

INLINE void match_columns(block *through, const column_inputs *inputs, strip s, int which) {
    UNROLLED_FOR (int step = 0; step < BLOCK; step++) {
        const neighbours *row = &inputs->rows[step];
        match_pair(&through->costs[step], row, 2 * which, row, 2 * which + 1);
        unpack_penalty(&through->penalties[step],
                       which ? penalties_of(row, s).s1 : penalties_of(row, s).s0);
    }
}

INLINE void sweep_column_block(cells *inward, const lane *self, const column_inputs *inputs,
                               strip s, columns own, int index) {
    block through[PAIRS];
    UNROLLED_FOR (int i = 0; i < PAIRS; i++)
        match_columns(&through[i], inputs, s, i);
    sweep_blocks(inward, self, through, PAIRS);
    UNROLLED_FOR (int i = 0; i < PAIRS; i++)
        store_cells(column_checkpoint(s, own, index + 1, i), &inward[i]);
}

/* At the image's edge nothing has written the entry. Zero penalties make a path forget it, provided
 * that no cost is above HIGHEST_COST. sgm_columns reads it again. */
INLINE void enter_columns(cells *inward, global uint2 *entry) {
    cell_bytes bytes;
    UNROLLED_FOR (int i = 0; i < FOURS; i++)
        entry[i * SUBGROUP] = bytes.four[i] = entry[i * SUBGROUP] & ~TOP_BITS;
    unpack_cells(inward, &bytes);
}

INLINE void sweep_columns(const lane *self, strip s, columns own, int blocks) {
    cells inward[PAIRS];
    UNROLLED_FOR (int i = 0; i < PAIRS; i++)
        enter_columns(&inward[i], column_checkpoint(s, own, 0, i));
    column_inputs earlier;
    ROLLED_FOR (int index = -LEAD; index < blocks; index++) {
        column_inputs fetched;
        if (index + LEAD < blocks)
            fetch_columns(&fetched, s, own, index + LEAD);
        if (index >= 0)
            sweep_column_block(inward, self, LEAD ? &earlier : &fetched, s, own, index);
        earlier = fetched;
    }
}

INLINE void store_sums(global uint2 *out, const cells *sums) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const pair *at = sums->at + 4 * i;
        const pair even = at[0] + (at[2] << 8), odd = at[1] + (at[3] << 8);
        out[i * SUBGROUP] =
            (uint2)(word_from(low_halves(even, odd)), word_from(high_halves(even, odd)));
    }
}

INLINE void sum_column_block(outward_path *outward, const lane *self, const column_inputs *inputs,
                             strip s, columns own, int index) {
    UNROLLED_FOR (int i = 0; i < PAIRS; i++) {
        block through;
        cells sums[BLOCK];
        match_columns(&through, inputs, s, i);
        sum_block(sums, &inputs->checkpoint[i], &outward[i], self, &through);
        UNROLLED_FOR (int step = 0; step < BLOCK; step++)
            store_sums(vertical_sums_at(s, row_at(s, own, index, step), own.x / 2 + i),
                       &sums[step]);
    }
}

/* The outward path ends in the checkpoint from which the inward one entered. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sgm_columns(STRIP_ARGUMENTS,
                                                                                int disparities) {
    local mailbox shared;
    const strip s = STRIP;
    lane self;
    init_lane(&self, &shared, disparities);
    const columns own = columns_of(s, same_for_group(GROUP_X));
    const int blocks = rows / (2 * BLOCK);

    /* One block past the middle lies the other half's last checkpoint. */
    cell_bytes inward[PAIRS], oncoming[PAIRS];
    outward_path outward[PAIRS];
    load_column_checkpoint(inward, s, own, blocks);
    load_column_checkpoint(oncoming, s, own, blocks + 1);
    UNROLLED_FOR (int i = 0; i < PAIRS; i++) {
        unpack_cells(&outward[i].inward, &inward[i]);
        unpack_cells(&outward[i].latest, &oncoming[i]);
        unpack_penalty(&outward[i].leaving,
                       *(global const uint *)penalty_at(s, DOWN, own.x + 2 * i, rows / 2));
    }

    column_inputs earlier;
    ROLLED_FOR (int index = blocks - 1 + LEAD; index >= 0; index--) {
        column_inputs fetched;
        if (index >= LEAD)
            fetch_columns(&fetched, s, own, index - LEAD);
        self.shared = &shared + NOT_INVARIANT(index);
        if (index < blocks)
            sum_column_block(outward, &self, LEAD ? &earlier : &fetched, s, own, index);
        earlier = fetched;
    }
    UNROLLED_FOR (int i = 0; i < PAIRS; i++)
        store_cells(column_checkpoint(s, own, 0, i), &outward[i].latest);
}
