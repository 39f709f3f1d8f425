/* The paths in 16-bit halves, for Mali's Bifrost and Valhall.
 *
 * SUBGROUP neighbouring work-items, the lanes, walk a line, and a work-group is one warp of them. A
 * lane holds and stores 16 disparities as bytes, in the order 0 1 8 9, 2 3 10 11 and so on. For a
 * step it spreads them over 8 words. Word i then has disparities i and i + 8, so that all
 * neighbours but those at the two ends are whole words.
 *
 * Mesa splits a load that is not aligned, so a lane reads the 20 right descriptors that serve four
 * pixels side by side. Along a row those are four steps; on a vertical path, four columns.
 *
 * Before each step, every lane posts its lowest cost and its two ends in local memory, and reads
 * the others'. Mesa moves nothing out of a loop, so such addresses are worked out beforehand. */

#define LINES (GROUP_SIZE / SUBGROUP)
#define OWN_LINE ((uint)get_local_id(0) / SUBGROUP)
#define OWN_LANE ((uint)get_local_id(0) % SUBGROUP)
#define LOW_BYTES 0x00ff00ffu

/* A lane's post is a word: least << 16 | last << 8 | first. */
#define LINE_VECTORS ((SUBGROUP + 3) / 4)
typedef uint4 posts[LINES][LINE_VECTORS];

typedef struct lane {
    local const uint4 *line;
    local uint *post;
    local const uchar *before, *after;
    uint partners; /* bytes from a left descriptor to the first of those fetched for it */
    uint4 padding; /* NO_PATH past the last disparity, where the stored costs mean nothing */
} lane;

INLINE uint4 to_bytes(uint8 words) {
    return words.even | words.odd << 8;
}

INLINE uint8 from_bytes(uint4 bytes) {
    return (uint8)(bytes & LOW_BYTES, bytes >> 8 & LOW_BYTES).s04152637;
}

/* At the ends of the range, a cost is its own neighbour, which never wins. */
INLINE void start_lane(lane *self, local uint4 *line, int pitch, int disparities) {
    const short16 indices = (short16)(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
    const short16 real = (short16)(disparities - 16 * (int)OWN_LANE);
    self->line = line;
    self->post = (local uint *)line + OWN_LANE;
    self->before = (local uchar *)self->post - (OWN_LANE > 0 ? 3 : 0);
    self->after = (local uchar *)self->post + (OWN_LANE < SUBGROUP - 1 ? 4 : 1);
    self->partners = 4 * (pitch + PADDED_RANGE - 16 * OWN_LANE - 16);
    self->padding = PADDED ? to_bytes(as_uint8(indices >= real) & LOW_BYTES) : (uint4)0;
}

INLINE ushort least_of(ushort16 costs) {
    const ushort8 eight = min(costs.lo, costs.hi);
    const ushort4 four = min(eight.lo, eight.hi);
    const ushort2 two = min(four.lo, four.hi);
    return min(two.s0, two.s1);
}

/* The recurrence, but for the matching costs. */
INLINE uint4 advance(const lane *self, uint4 bytes, ushort step) {
    const uchar2 penalties = as_uchar2(step);
    const ushort16 costs = as_ushort16(from_bytes(bytes | self->padding));
    const uint post = as_uint((ushort2)(costs.s0 | costs.sf << 8, least_of(costs)));
    barrier(CLK_LOCAL_MEM_FENCE);
    *self->post = post;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint lowest = UINT_MAX;
    UNROLLED_FOR (int i = 0; i < SUBGROUP; i++)
        lowest = min(lowest, word_of(self->line[i / 4], i % 4));
    const ushort least = as_ushort2(lowest).s1, before = *self->before, after = *self->after;

    const ushort16 below = (ushort16)(before, costs.se, costs.lo, costs.s89ab, costs.scd);
    const ushort16 above = (ushort16)(costs.s23, costs.s4567, costs.hi, costs.s1, after);
    const ushort16 by_one = min(below, above) + (ushort16)penalties.s0;
    return to_bytes(as_uint8(min(min(costs, by_one) - least, (ushort16)penalties.s1)));
}

#define EACH_OF_4(DO) DO(0) DO(1) DO(2) DO(3)
#define EACH_OF_4_BACKWARDS(DO) DO(3) DO(2) DO(1) DO(0)
#define WORDS(vector) (vector).s0, (vector).s1, (vector).s2, (vector).s3
#define PARTNERS(i) WORDS(AT(uint4, s.descriptors, first + 16 * i))

/* Word by word, since Mesa keeps all the parts of a wider operation in registers at once. */
#define DISTANCE(i, index) BIT_COUNT(own.s##i ^ partners[16 + i - (index)])
#define HALVES(i, index) as_uint((ushort2)(DISTANCE(i, index), DISTANCE(i, index + 8)))
#define ADD_WORD(i, word) costs[i].s##word += HALVES(i, 2 * word) | HALVES(i, 2 * word + 1) << 8;
#define ADD_PIXEL(i) ADD_WORD(i, 0) ADD_WORD(i, 1) ADD_WORD(i, 2) ADD_WORD(i, 3)

/* Adds the matching costs of the four pixels from a left descriptor. */
INLINE void add_matches(const lane *self, strip s, uint left, uint4 costs[4]) {
    const uint first = left + self->partners;
    const uint partners[20] = {PARTNERS(0), PARTNERS(1), PARTNERS(2), PARTNERS(3), PARTNERS(4)};
    const uint4 own = AT(uint4, s.descriptors, left);
    EACH_OF_4(ADD_PIXEL)
}

/* In bytes. The host keeps a strip's costs under 4 GB. */
#define LEFT_OFFSET(x, row) (4 * ((row) * (2 * s.pitch + PADDED_RANGE) + (x)))
#define PENALTY_OFFSET(path, x, row) (2 * (((row)*PATHS + (path)) * s.pitch + (x)))
#define COST_OFFSET(path, x, row)                                                                  \
    ((uint)((((row) + 1) * STORED_PATHS + (path)) * s.pitch + (x)) * RANGE + 16 * OWN_LANE)

#define STORED(at) (*(global uint4 *)(s.costs + (uint)(at)))
#define LOAD_PIXEL(i) costs[i] = STORED(at + i * RANGE);
#define STORE_PIXEL(i) STORED(at + i * RANGE) = costs[i];
#define STEP_COLUMN(i) costs[i] = advance(self, costs[i], steps.s##i);
#define STEP_ALONG_ROW(i) latest = costs[i] += advance(self, latest, steps.s##i);

/* ---- The stored paths. A line past the strip's edge repeats the last, but stores nothing. ---- */

INLINE void walk_vertically(const lane *self, strip s, int path, int line) {
    const int x = min(4 * line, s.pitch - 4), dy = path == DOWN ? 1 : -1;
    const int first_row = path == DOWN ? 0 : s.rows - 1;
    uint left = LEFT_OFFSET(x, first_row), penalty = PENALTY_OFFSET(path, x, first_row);
    uint at = COST_OFFSET(path, x, first_row - dy);
    uint4 costs[4];
    EACH_OF_4(LOAD_PIXEL)
    for (int rows = s.rows; rows > 0; rows--) {
        const ushort4 steps = AT(ushort4, s.penalties, penalty);
        EACH_OF_4(STEP_COLUMN)
        add_matches(self, s, left, costs);
        left += LEFT_OFFSET(0, dy);
        penalty += PENALTY_OFFSET(0, 0, dy);
        at += dy * STORED_PATHS * s.pitch * RANGE;
        if (x == 4 * line) {
            EACH_OF_4(STORE_PIXEL)
        }
    }
}

INLINE void walk_right(const lane *self, strip s, int line) {
    const int row = min(line, s.rows - 1);
    uint left = LEFT_OFFSET(0, row), penalty = PENALTY_OFFSET(RIGHT, 0, row);
    uint at = COST_OFFSET(RIGHT, 0, row);
    uint4 latest = 0;
    for (int x = 0; x < s.pitch; x += 4, left += 16, penalty += 8, at += 4 * RANGE) {
        const ushort4 steps = AT(ushort4, s.penalties, penalty);
        uint4 costs[4] = {0, 0, 0, 0};
        add_matches(self, s, left, costs);
        EACH_OF_4(STEP_ALONG_ROW)
        if (row == line) {
            EACH_OF_4(STORE_PIXEL)
        }
    }
}

/* The paths run side by side, each in whole groups: UP, DOWN, then RIGHT. A shorter launch does UP
 * alone. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sgm_paths(STRIP_ARGUMENTS,
                                                                              int disparities) {
    local posts shared;
    const strip s = STRIP;
    lane self;
    start_lane(&self, shared[OWN_LINE], pitch, disparities);
    const uint group = GROUP_X, across = (pitch / 4 + LINES - 1) / LINES;
    if (group < 2 * across)
        walk_vertically(&self, s, group < across ? UP : DOWN, group % across * LINES + OWN_LINE);
    else
        walk_right(&self, s, (group - 2 * across) * LINES + OWN_LINE);
}

/* ---- The last path. A line leaves the sums of BATCH pixels in local memory, and then its lanes
 * select for one each. ---- */

INLINE uint2 sum_of(uint bytes, uint others) {
    return as_uint2(convert_ushort4(as_uchar4(bytes)) + convert_ushort4(as_uchar4(others)));
}

INLINE void write_sums(strip s, uint4 leftward, uint at, local uchar *sums) {
    const uint path_bytes = s.pitch * RANGE;
    const uint4 level = leftward + STORED(at + RIGHT * path_bytes);
    const uint4 vertical = STORED(at + DOWN * path_bytes) + STORED(at + UP * path_bytes);
    const uint8 total = (uint8)(sum_of(level.s0, vertical.s0), sum_of(level.s1, vertical.s1),
                                sum_of(level.s2, vertical.s2), sum_of(level.s3, vertical.s3));
    *(local uint4 *)sums = total.even;
    *(local uint4 *)(sums + 16) = total.odd;
}

#define STEP_AND_SUM(i)                                                                            \
    STEP_ALONG_ROW(i)                                                                              \
    write_sums(s, latest, at + i * RANGE,                                                          \
               own_sums + ((uint)x % BATCH + i) * (uint)sizeof(cost_row));

INLINE void walk_left(const lane *self, strip s, selection wanted, local cost_row *sums, int line) {
    const int row = min(line, s.rows - 1);
    local uchar *own_sums = (local uchar *)sums + 32 * OWN_LANE;
    uint4 latest = 0;
    for (int x = s.pitch - 4; x >= 0; x -= 4) {
        const ushort4 steps = AT(ushort4, s.penalties, PENALTY_OFFSET(LEFT, x, row));
        const uint at = COST_OFFSET(0, x, row);
        uint4 costs[4] = {0, 0, 0, 0};
        add_matches(self, s, LEFT_OFFSET(x, row), costs);
        EACH_OF_4_BACKWARDS(STEP_AND_SUM)
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int taken = 0; taken < BATCH; taken += SUBGROUP) {
            const int i = taken + OWN_LANE;
            if ((uint)x % BATCH == 0 && i < min(BATCH, wanted.width - x) && row == line)
                select_pixel(wanted, sums + i, x + i, s.top + row);
        }
    }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
sgm_select(STRIP_ARGUMENTS, SELECTION_ARGUMENTS) {
    local posts shared;
    local cost_row sums[LINES][BATCH];
    const strip s = STRIP;
    const selection wanted = SELECTION;
    lane self;
    start_lane(&self, shared[OWN_LINE], pitch, disparities);
    walk_left(&self, s, wanted, sums[OWN_LINE], GROUP_X * LINES + OWN_LINE);
}
