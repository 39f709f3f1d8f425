/* A subgroup is SUBGROUP neighbouring work-items, its lanes, which share out the disparities of a
 * path. At each step they exchange the costs at their ends and find the least of all: in registers
 * where the subgroup lies within an NVIDIA warp, and otherwise through local memory.
 *
 * Costs come in pairs, for the same disparity on two lines, so one exchange serves both lines. */

#define SUBGROUP_SHUFFLES (NVIDIA && SUBGROUP <= 32)
#define SUBGROUPS (GROUP_SIZE / SUBGROUP)
#define OWN_SUBGROUP (SUBGROUPS == 1 ? 0 : (uint)get_local_id(0) / SUBGROUP)
#define OWN_LANE ((uint)get_local_id(0) % SUBGROUP)
#define HIGHEST_COST 127 /* of a path; as a neighbour, it never wins */
#define MAX_PATHS 2      /* in one exchange */

/* A pair is one word where an instruction takes the lesser of packed halves. Elsewhere it is a
 * vector, and where registers are ample each cost has its own, which spares masking them. */
#if NVIDIA >= 90

typedef uint pair;
#define pair_of join_halves
#define pair_from(word) (word)
#define word_from(pair) (pair)
#define min_pairs min_halves
#define low_halves(a, b) pick_bytes(a, b, 0x5410)
#define high_halves(a, b) pick_bytes(a, b, 0x7632)
#define low_half(pair) ((pair)&0xffff)
#define high_half(pair) ((pair) >> 16)

/* Unlike a plain sum, it fuses with a min_pairs that follows. */
INLINE pair add_pairs(pair a, pair b) {
    __asm__("add.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

#else

#if AMPLE_REGISTERS
typedef uint2 pair;
#define pair_of(low, high) (uint2)(low, high)
#define pair_from(word) (uint2)((word)&0xffff, (word) >> 16)
#define word_from(pair) ((pair).s0 + (pair).s1 * 0x10000)
#else
typedef ushort2 pair;
#define pair_of(low, high) (ushort2)((ushort)(low), (ushort)(high))
#define pair_from as_ushort2
#define word_from as_uint
#endif
#define min_pairs min
#define add_pairs(a, b) ((a) + (b))
#define low_halves(a, b) pair_of((a).s0, (b).s0)
#define high_halves(a, b) pair_of((a).s1, (b).s1)
#define low_half(pair) (uint)(pair).s0
#define high_half(pair) (uint)(pair).s1

#endif

/* A lane brings the costs at its two ends, and its least. It leaves with the costs just beyond
 * those ends, and the subgroup's least. */
typedef struct exchange {
    pair below, above, least;
} exchange;

#if SUBGROUP_SHUFFLES

typedef uint mailbox;

/* Within stretches of `width` lanes. Past a stretch's end, a lane gets its own value. */
#define DEFINE_SHUFFLE(mode, width, limit)                                                         \
    INLINE uint shuffle_##mode(uint value, int distance) {                                         \
        __asm__ volatile("shfl.sync." #mode ".b32 %0, %0, %1, %2, -1;"                             \
                         : "+r"(value)                                                             \
                         : "r"(distance), "r"((32 - width) << 8 | limit));                         \
        return value;                                                                              \
    }

DEFINE_SHUFFLE(idx, 32, 31)
DEFINE_SHUFFLE(up, SUBGROUP, 0)
DEFINE_SHUFFLE(down, SUBGROUP, 31)
DEFINE_SHUFFLE(bfly, SUBGROUP, 31)

/* Tells the compiler that the whole group has this value, so that it need not guard each shuffle
 * against divergence. */
INLINE int same_for_group(int value) {
    return shuffle_idx(value, 0);
}

INLINE pair least_in_subgroup(pair least) {
#if NVIDIA >= 80 && SUBGROUP == 32
    /* The least word has the least high half. */
    uint low = word_from(least) << 16, high = word_from(least);
    __asm__ volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(low));
    __asm__ volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(high));
    return high_halves(pair_from(low), pair_from(high));
#else
    UNROLLED_FOR (int distance = 1; distance < SUBGROUP; distance *= 2) {
        const uint other = shuffle_bfly(word_from(least), distance);
        least = min_pairs(least, pair_from(other));
    }
    return least;
#endif
}

INLINE void subgroup_start(local mailbox *shared) {
}

INLINE void subgroup_exchange(local mailbox *shared, int turn, exchange *ends, int paths) {
    const uint past_first = OWN_LANE == 0 ? HIGHEST_COST * 0x10001 : 0;
    const uint past_last = OWN_LANE == SUBGROUP - 1 ? HIGHEST_COST * 0x10001 : 0;
    UNROLLED_FOR (int i = 0; i < paths; i++) {
        const uint below = shuffle_up(word_from(ends[i].above), 1) + past_first;
        const uint above = shuffle_down(word_from(ends[i].below), 1) + past_last;
        ends[i].below = pair_from(below), ends[i].above = pair_from(above);
        ends[i].least = least_in_subgroup(ends[i].least);
    }
}

#else

/* Exchanges take turns from 0 to 3, and use the slots in rotation, so that each needs only one
 * barrier. A subgroup's ends have HIGHEST_COST on both sides. */
typedef struct mailbox {
    uint least[4][SUBGROUPS][2 * MAX_PATHS];
    pair firsts[2][SUBGROUPS][SUBGROUP + 1][MAX_PATHS];
    pair lasts[2][SUBGROUPS][SUBGROUP + 1][MAX_PATHS];
} mailbox;

INLINE int same_for_group(int value) {
    return value;
}

INLINE void subgroup_start(local mailbox *shared) {
    const uint own = OWN_SUBGROUP, lane = OWN_LANE;
    if (lane < 2 * MAX_PATHS) {
        shared->least[0][own][lane] = shared->least[1][own][lane] = UINT_MAX;
        shared->firsts[lane / 2][own][SUBGROUP][lane % 2] = pair_of(HIGHEST_COST, HIGHEST_COST);
        shared->lasts[lane / 2][own][0][lane % 2] = pair_of(HIGHEST_COST, HIGHEST_COST);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void subgroup_exchange(local mailbox *shared, int turn, exchange *ends, int paths) {
    const uint own = OWN_SUBGROUP, lane = OWN_LANE;
    local uint *least = shared->least[turn][own];
    UNROLLED_FOR (int i = 0; i < paths; i++) {
        shared->firsts[turn % 2][own][lane][i] = ends[i].below;
        shared->lasts[turn % 2][own][lane + 1][i] = ends[i].above;
        atomic_min(least + 2 * i, low_half(ends[i].least));
        atomic_min(least + 2 * i + 1, high_half(ends[i].least));
    }
    if (lane < 2 * MAX_PATHS)
        shared->least[turn ^ 2][own][lane] = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR (int i = 0; i < paths; i++) {
        ends[i].below = shared->lasts[turn % 2][own][lane][i];
        ends[i].above = shared->firsts[turn % 2][own][lane + 1][i];
        ends[i].least = pair_of(least[2 * i], least[2 * i + 1]);
    }
}

#endif
