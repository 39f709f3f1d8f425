/* The paths, by subgroups (subgroup.cl).
 *
 * A work-item holds SPAN disparities of a line in registers, as 16-bit halves: for each four, an
 * even word (0, 2) and an odd word (1, 3), so that most neighbours are whole words.
 *
 * A subgroup always takes four pixels side by side, which read almost the same right
 * descriptors. Along a row they are four steps of one line, and otherwise one step of four lines.
 *
 * Steps depend on each other, so a line would wait for memory at every one. To share that wait, a
 * turn of a loop takes STEPS such sets and fetches those of the next turn: compilers keep such
 * loads together, but scatter loads whose use is in sight. */

#define FOURS (SPAN / 4)

typedef struct line {
    uint even[FOURS], odd[FOURS];
} line;

typedef struct four_pixels {
    uint4 left, right[FOURS + 1];
    uint2 penalties;
} four_pixels;

typedef struct lane {
    local mailbox *shared;
    int first;   /* index of its disparities */
    line unused; /* NO_PATH past the last disparity */
} lane;

/* ---- A lane's part of a pixel's stored costs ---- */

typedef struct part {
    uint word[FOURS];
} part;

/* RANGE is a multiple of SPAN. */
INLINE bool has_part(const lane *self) {
    return RANGE == PADDED_RANGE || self->first < RANGE;
}

/* A lane without a part reads the first. */
INLINE void load_part(part *bytes, const lane *self, global const uchar *costs) {
    costs += has_part(self) ? self->first : 0;
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        bytes->word[i] = SPAN == 4   ? *(global const uint *)costs
                         : SPAN == 8 ? word_of(((global const uint2 *)costs)->s0101, i)
                                     : word_of(((global const uint4 *)costs)[i / 4], i % 4);
    }
}

#define PACKED(l, i) ((l)->even[i] + ((l)->odd[i] << 8))

/* Streaming stores leave the descriptors in the cache, which pays for small frames. */
INLINE void store_line(const line *l, const lane *self, global uchar *costs) {
    costs += self->first;
#if NVIDIA && SPAN == 4
    __asm__ volatile("st.global.cs.u32 [%0], %1;" ::"l"(costs), "r"(PACKED(l, 0)));
#elif SPAN == 4
    *(global uint *)costs = PACKED(l, 0);
#elif SPAN == 8
    *(global uint2 *)costs = (uint2)(PACKED(l, 0), PACKED(l, 1));
#else
    UNROLLED_FOR (int i = 0; i < FOURS; i += 4)
        ((global uint4 *)costs)[i / 4] =
            (uint4)(PACKED(l, i), PACKED(l, i + 1), PACKED(l, i + 2), PACKED(l, i + 3));
#endif
}

/* ---- One step of a path ---- */

INLINE uint unused_halves(int index, int disparities) {
    return (index >= disparities ? NO_PATH : 0) | (index + 2 >= disparities ? NO_PATH << 16 : 0);
}

INLINE void init_lane(lane *self, local mailbox *shared, int disparities) {
    subgroup_start(shared);
    self->shared = shared;
    self->first = get_local_id(0) % SUBGROUP * SPAN;
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        self->unused.even[i] = PADDED ? unused_halves(self->first + 4 * i, disparities) : 0;
        self->unused.odd[i] = PADDED ? unused_halves(self->first + 4 * i + 1, disparities) : 0;
    }
}

INLINE void fetch_four_pixels(four_pixels *q, const lane *self, strip s, int path, int x, int row) {
    global const uint *right = right_at(s, x - self->first - SPAN, row);
    q->left = *(global const uint4 *)left_at(s, x, row);
    UNROLLED_FOR (int i = 0; i <= FOURS; i++)
        q->right[i] = ((global const uint4 *)right)[i];
    q->penalties = *(global const uint2 *)penalty_at(s, path, x, row);
}

/* The census cost of one of the four pixels at the lane's disparities i and i + 2. */
INLINE uint match_costs(const four_pixels *q, int pixel, int i) {
    const uint left = word_of(q->left, pixel);
    const int low = pixel + SPAN - i, high = low - 2;
    return join_halves(BIT_COUNT(left ^ word_of(q->right[low / 4], low % 4)),
                       BIT_COUNT(left ^ word_of(q->right[high / 4], high % 4)));
}

INLINE exchange exchange_ends(const line *l, const lane *self, int pixel) {
    uint least = min_halves(l->even[0], l->odd[0]);
    UNROLLED_FOR (int i = 1; i < FOURS; i++)
        least = min_halves(min_halves(least, l->even[i]), l->odd[i]);
    least = min_halves(least, pick_bytes(least, least, 0x1032));
    exchange others = subgroup_exchange(self->shared, pixel, l->even[0], l->odd[FOURS - 1], least);
    others.below = self->first == 0 ? NO_PATH << 16 : others.below;
    others.above = self->first == PADDED_RANGE - SPAN ? NO_PATH : others.above;
    return others;
}

INLINE void advance(line *l, const lane *self, const four_pixels *q, int pixel, exchange others) {
    const uint penalties = pixel < 2 ? q->penalties.s0 : q->penalties.s1;
    const uint p1 = pick_bytes(penalties, 0, pixel % 2 ? 0x4242 : 0x4040);
    const uint jump = others.least + pick_bytes(penalties, 0, pixel % 2 ? 0x4343 : 0x4141);
    uint below = others.below;
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const uint even = l->even[i], odd = l->odd[i];
        const uint above = i + 1 < FOURS ? l->even[i + 1] : others.above;
        const uint to_even = min_halves(pick_bytes(below, odd, 0x5432), odd) + p1;
        const uint to_odd = min_halves(pick_bytes(even, above, 0x5432), even) + p1;
        l->even[i] = min_halves(min_halves(even, to_even), jump) - others.least +
                     match_costs(q, pixel, 4 * i);
        l->odd[i] = min_halves(min_halves(odd, to_odd), jump) - others.least +
                    match_costs(q, pixel, 4 * i + 1);
        l->even[i] |= self->unused.even[i];
        l->odd[i] |= self->unused.odd[i];
        below = odd;
    }
}

/* ---- The stored paths. A subgroup past the strip's edge repeats the last, but stores nothing.
 * ---- */

INLINE void walk_right(const lane *self, strip s, int subgroup) {
    const int row = min(subgroup, s.rows - 1);
    const bool stores = row == subgroup && has_part(self);
    line l = self->unused;
    four_pixels fetched[STEPS];
    UNROLLED_FOR (int i = 0; i < STEPS; i++)
        fetch_four_pixels(&fetched[i], self, s, RIGHT, 4 * i, row);
    ROLLED_FOR (int x = 0; x < s.pitch; x += 4 * STEPS) {
        const int next = min(x + 4 * STEPS, s.pitch - 4 * STEPS);
        global uchar *costs = costs_at(s, RIGHT, x, row);
        UNROLLED_FOR (int i = 0; i < 4 * STEPS; i++) {
            advance(&l, self, &fetched[i / 4], i % 4, exchange_ends(&l, self, i % 4));
            if (i % 4 == 3)
                fetch_four_pixels(&fetched[i / 4], self, s, RIGHT, next + i - 3, row);
            if (stores)
                store_line(&l, self, costs + i * RANGE);
        }
    }
}

INLINE void walk_vertically(const lane *self, strip s, int path, int subgroup) {
    const int x = min(4 * subgroup, s.pitch - 4), dy = path == DOWN ? 1 : -1;
    const int first_row = path == DOWN ? 0 : s.rows - 1;
    const bool stores = x == 4 * subgroup && has_part(self);
    line lines[4];
    UNROLLED_FOR (int pixel = 0; pixel < 4; pixel++) {
        part bytes;
        load_part(&bytes, self, costs_at(s, path, x + pixel, first_row - dy));
        UNROLLED_FOR (int i = 0; i < FOURS; i++) {
            lines[pixel].even[i] = (bytes.word[i] & 0x00ff00ff) | self->unused.even[i];
            lines[pixel].odd[i] = odd_bytes(bytes.word[i]) | self->unused.odd[i];
        }
    }
    global uchar *costs = costs_at(s, path, x, first_row);
    const int stride = dy * STORED_PATHS * s.pitch * RANGE;
#define ROW(step) (first_row + min(step, s.rows - 1) * dy)
    four_pixels fetched[STEPS];
    UNROLLED_FOR (int i = 0; i < STEPS; i++)
        fetch_four_pixels(&fetched[i], self, s, path, x, ROW(i));
    ROLLED_FOR (int done = 0; done < s.rows; done += STEPS) {
        UNROLLED_FOR (int i = 0; i < STEPS; i++, costs += stride) {
            exchange others[4];
            UNROLLED_FOR (int pixel = 0; pixel < 4; pixel++) {
                /* Mesa 25.0 loses members of a struct that is returned straight into an array. */
                const exchange ends = exchange_ends(&lines[pixel], self, pixel);
                others[pixel] = ends;
            }
            UNROLLED_FOR (int pixel = 0; pixel < 4; pixel++)
                advance(&lines[pixel], self, &fetched[i], pixel, others[pixel]);
            fetch_four_pixels(&fetched[i], self, s, path, x, ROW(done + STEPS + i));
            UNROLLED_FOR (int pixel = 0; pixel < 4; pixel++) {
                if (stores && done + i < s.rows)
                    store_line(&lines[pixel], self, costs + pixel * RANGE);
            }
        }
    }
}

/* The paths run side by side, each in whole groups: UP, DOWN, then RIGHT, whose subgroups have
 * less to do. A shorter launch does UP alone. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sgm_paths(STRIP_ARGUMENTS,
                                                                              int disparities) {
    local mailbox shared;
    const strip s = STRIP;
    lane self;
    init_lane(&self, &shared, disparities);
    const int subgroups = GROUP_SIZE / SUBGROUP;
    const int group = same_for_group(GROUP_X), across = (pitch / 4 + subgroups - 1) / subgroups;
    if (group < 2 * across)
        walk_vertically(&self, s, group < across ? UP : DOWN,
                        group % across * subgroups + OWN_SUBGROUP);
    else
        walk_right(&self, s, (group - 2 * across) * subgroups + OWN_SUBGROUP);
}

/* ---- The last path. A subgroup leaves the sums of BATCH pixels in local memory, and then each of
 * its first lanes selects for one of them. ---- */

typedef struct selection_inputs {
    four_pixels own;
    part others[4][STORED_PATHS];
} selection_inputs;

INLINE void fetch_selection_inputs(selection_inputs *q, const lane *self, strip s, int x,
                                   int offset, int row) {
    fetch_four_pixels(&q->own, self, s, LEFT, x + offset, row);
    UNROLLED_FOR (int path = 0; path < STORED_PATHS; path++) {
        UNROLLED_FOR (int pixel = 0; pixel < 4; pixel++)
            load_part(&q->others[pixel][path], self,
                      costs_at(s, path, x, row) + (offset + pixel) * RANGE);
    }
}

INLINE void write_sums(const line *l, const part *others, local uint2 *sums) {
    UNROLLED_FOR (int i = 0; i < FOURS; i++) {
        const uint vertical = others[DOWN].word[i] + others[UP].word[i];
        const uint level = others[RIGHT].word[i] + PACKED(l, i);
        sums[i] = (uint2)(pick_bytes(vertical, 0, 0x4140) + pick_bytes(level, 0, 0x4140),
                          pick_bytes(vertical, 0, 0x4342) + pick_bytes(level, 0, 0x4342));
    }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sgm_select(STRIP_ARGUMENTS, SELECTION_ARGUMENTS) {
    local mailbox shared;
    local cost_row group_sums[GROUP_SIZE / SUBGROUP][BATCH];
    local cost_row *sums = group_sums[OWN_SUBGROUP];
    const strip s = STRIP;
    const selection wanted = SELECTION;
    lane self;
    init_lane(&self, &shared, disparities);
    const int subgroup = get_global_id(0) / SUBGROUP, row = min(subgroup, rows - 1);
    const int place = get_local_id(0) % SUBGROUP;

    line l = self.unused;
    selection_inputs fetched[STEPS];
    UNROLLED_FOR (int i = 0; i < STEPS; i++)
        fetch_selection_inputs(&fetched[i], &self, s, pitch - 4 * STEPS, 4 * i, row);
    ROLLED_FOR (int x = pitch - 4 * STEPS; x >= 0; x -= 4 * STEPS) {
        const int next = max(x - 4 * STEPS, 0);
        local cost_row *own_sums = sums + (uint)x % BATCH;
        UNROLLED_FOR (int i = 4 * STEPS - 1; i >= 0; i--) {
            selection_inputs *q = &fetched[i / 4];
            advance(&l, &self, &q->own, i % 4, exchange_ends(&l, &self, i % 4));
            if (has_part(&self))
                write_sums(&l, q->others[i % 4], own_sums[i].half_chunk + self.first / 4);
            if (i % 4 == 0)
                fetch_selection_inputs(q, &self, s, next, i, row);
        }
        if ((uint)x % BATCH == 0) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (place < BATCH && x + place < width && row == subgroup)
                select_pixel(wanted, sums + place, x + place, top + row);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
}
