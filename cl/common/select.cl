/* From a pixel's costs to its disparity: the best match, the uniqueness test, the sub-pixel fit.
 * One work-item does one pixel.
 *
 * The pixel's RANGE costs lie in ROW_SPACE memory, 16 bits each, or 32 if WIDE. Those that do not
 * compete are NO_COST. They are read in groups of 16. A key is cost << KEY_SHIFT | index, so that
 * a plain `min` keeps the best cost and its place, and ties go to the lowest index. */

#ifndef ROW_SPACE
#define ROW_SPACE local
#endif

#if WIDE
typedef uint cost_t;
#define NO_COST 0xfffffu
#define KEY_SHIFT 12
#define CHUNK_COSTS 4
#define NO_COSTS NO_COST /* in a word */
#else
typedef ushort cost_t;
#define NO_COST 0xffffu
#define KEY_SHIFT 16
#define CHUNK_COSTS 8
#define NO_COSTS UINT_MAX
#endif
#define INDEX_MASK 0xfff
#define CHUNKS (RANGE / CHUNK_COSTS)

typedef union cost_row {
    /* The spare chunk makes the pitch odd, which spreads neighbouring pixels over the banks. */
    uint4 chunk[CHUNKS + 1];
    uint2 half_chunk[2 * CHUNKS];
    cost_t cost[RANGE];
} cost_row;

#if WIDE

INLINE uint min_of_four(uint4 words) {
    return min(min(words.s0, words.s1), min(words.s2, words.s3));
}

/* The key of a group's lowest cost, indexed by the group. */
INLINE uint group_key(ROW_SPACE const cost_row *row, uint group) {
    ROW_SPACE const uint4 *chunk = row->chunk + 4 * group;
    return min_of_four(min(min(chunk[0], chunk[1]), min(chunk[2], chunk[3]))) << KEY_SHIFT | group;
}

/* The first place of a group's lowest cost, which is `least`; only halves need that. */
INLINE uint place_in_group(ROW_SPACE const cost_row *row, uint group, uint least) {
    uint4 best = UINT_MAX;
    UNROLLED_FOR (uint i = 0; i < 4; i++)
        best = min(best, row->chunk[4 * group + i] << KEY_SHIFT | (4 * i + (uint4)(0, 1, 2, 3)));
    return min_of_four(best) & INDEX_MASK;
}

#else

INLINE uint group_key(ROW_SPACE const cost_row *row, uint group) {
    const uint4 a = row->chunk[2 * group], b = row->chunk[2 * group + 1];
    uint least = min_halves(min_halves(a.s0, a.s1), a.s2);
    least = min_halves(min_halves(least, a.s3), b.s0);
    least = min_halves(min_halves(least, b.s1), b.s2);
    least = min_halves(least, b.s3);
    return (min(least, least << KEY_SHIFT) & 0xffff0000) | group;
}

INLINE uint place_in_group(ROW_SPACE const cost_row *row, uint group, uint least) {
    const uint4 a = row->chunk[2 * group] - least * 0x10001;
    const uint4 b = row->chunk[2 * group + 1] - least * 0x10001;
    uint higher = 0; /* a bit for each cost: even places in the low half, odd ones in the high */
    UNROLLED_FOR (int i = 0; i < 8; i++)
        higher = 4 * higher + min_halves(word_of(i < 4 ? a : b, i % 4), 0x10001);
    return clz(~(higher << 17 | higher));
}

#endif

/* Gives every index outside first to last NO_COST. */
INLINE void exclude_others(ROW_SPACE cost_row *row, int first, int last) {
    int below = min(first, RANGE), above = max(last + 1, 0);
    ROLLED_FOR (; below % CHUNK_COSTS; below--)
        row->cost[below - 1] = NO_COST;
    ROLLED_FOR (; below > 0; below -= CHUNK_COSTS)
        row->chunk[(uint)below / CHUNK_COSTS - 1] = NO_COSTS;
    ROLLED_FOR (; above % CHUNK_COSTS; above++)
        row->cost[above] = NO_COST;
    ROLLED_FOR (; above < RANGE; above += CHUNK_COSTS)
        row->chunk[(uint)above / CHUNK_COSTS] = NO_COSTS;
}

/* It overwrites costs in the row. */
INLINE choice select_disparity(ROW_SPACE cost_row *row, int min_disparity, int uniqueness) {
    choice chosen;
    /* The best and its neighbours touch at most two groups, so the third is clear of them. */
    uint best = UINT_MAX, second = UINT_MAX, third = UINT_MAX;
#if AMPLE_REGISTERS
#pragma unroll 8
#else
#pragma unroll 1
#endif
    for (int group = 0; group < RANGE / 16; group++) {
        const uint key = group_key(row, group);
        third = min(third, max(second, key));
        second = min(second, max(best, key));
        best = min(best, key);
    }
    chosen.cost = best >> KEY_SHIFT;
    const uint group = best & INDEX_MASK;
    const int index = 16 * group + place_in_group(row, group, chosen.cost);
    const uint before = max(index - 1, 0), after = min(index + 1, RANGE - 1);
    const uint below = row->cost[before], above = row->cost[after];
    const bool fits = SUBPIXEL & (after - before == 2) & (max(below, above) != NO_COST);
    chosen.disparity = (min_disparity + index) * FIXED_SCALE +
                       (subpixel_offset(below, chosen.cost, above) & -(int)fits);
    bool valid = chosen.cost != NO_COST;
    if (UNIQUENESS) {
        row->cost[before] = row->cost[index] = row->cost[after] = NO_COST;
        const uint second_group = second & INDEX_MASK;
        uint rival = group_key(row, group);
        if (second_group == before / 16 || second_group == after / 16)
            second = min(third, group_key(row, second_group));
        rival = min(rival, second) >> KEY_SHIFT;
        valid &= (rival == NO_COST) | is_unique(chosen.cost, rival, uniqueness);
    }
    chosen.disparity = valid ? chosen.disparity : INVALID;
    return chosen;
}

/* What a kernel needs in order to select, as it takes it from the host. */
typedef struct selection {
    int width, min_disparity, disparities, uniqueness;
    global short *map;
    uint map_pitch;
    global uint *right_best;
    uint right_best_pitch;
} selection;

#define SELECTION_ARGUMENTS                                                                        \
    int width, int min_disparity, int disparities, int uniqueness, global short *map,              \
        uint map_pitch, global uint *right_best, uint right_best_pitch
#define SELECTION                                                                                  \
    { width, min_disparity, disparities, uniqueness, map, map_pitch, right_best, right_best_pitch }

INLINE void select_pixel(selection wanted, ROW_SPACE cost_row *row, int x, int y) {
    /* Only the disparities at which the pixel has a match within the image compete. */
    const int largest_index = x - wanted.min_disparity;
    const int first = largest_index - wanted.width + 1,
              last = min(wanted.disparities - 1, largest_index);
    if (first > 0 || last < RANGE - 1)
        exclude_others(row, max(first, 0), last);
    const choice chosen = select_disparity(row, wanted.min_disparity, wanted.uniqueness);
    wanted.map[(size_t)y * wanted.map_pitch + x] = chosen.disparity;
    if (LR_CHECK && chosen.disparity != INVALID)
        update_right_best(wanted.right_best + (y * wanted.right_best_pitch + x), chosen.disparity,
                          chosen.cost);
}
