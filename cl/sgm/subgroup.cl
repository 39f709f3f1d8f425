/* A subgroup is SUBGROUP neighbouring work-items, its lanes, which share out the disparities of a
 * path. At each step they exchange the costs at their ends and find the least of all: in registers
 * where the subgroup lies within an NVIDIA warp, and otherwise through local memory. */

#define SUBGROUP_SHUFFLES (NVIDIA && SUBGROUP <= 32)
#define OWN_SUBGROUP (GROUP_SIZE == SUBGROUP ? 0 : (uint)get_local_id(0) / SUBGROUP)

/* `below` is in its word's high half, `above` in the low one and `least` in both. The first
 * lane's `below` and the last one's `above` are undefined. */
typedef struct exchange {
    uint below, above, least;
} exchange;

#if SUBGROUP_SHUFFLES

typedef uint mailbox;

#define SHUFFLE(mode, out, value, distance, limit)                                                 \
    __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, -1;"                                  \
                     : "=r"(out)                                                                   \
                     : "r"(value), "r"(distance), "r"(limit))

/* Tells the compiler that the whole group has this value, so that it need not guard each shuffle
 * against divergence. */
INLINE int same_for_group(int value) {
    SHUFFLE("idx", value, value, 0, 31);
    return value;
}

INLINE void subgroup_start(local mailbox *shared) {
}

INLINE exchange subgroup_exchange(local mailbox *shared, int turn, uint first, uint last,
                                  uint least) {
    exchange others;
    SHUFFLE("up", others.below, last, 1, 0);
    SHUFFLE("down", others.above, first, 1, 31);
#if NVIDIA >= 80 && SUBGROUP == 32
    __asm__ volatile("redux.sync.min.u32 %0, %1, -1;" : "=r"(others.least) : "r"(least));
#else
    others.least = least;
    UNROLLED_FOR (int distance = 1; distance < SUBGROUP; distance *= 2) {
        SHUFFLE("bfly", least, others.least, distance, 31);
        others.least = min(others.least, least);
    }
#endif
    return others;
}

#else

/* Exchanges use four slots in rotation, so that each needs only one barrier. */
typedef struct mailbox {
    uint least[4][GROUP_SIZE / SUBGROUP];
    uint ends[2][GROUP_SIZE + 2];
} mailbox;

INLINE int same_for_group(int value) {
    return value;
}

INLINE void subgroup_start(local mailbox *shared) {
    if (get_local_id(0) % SUBGROUP < 4)
        shared->least[get_local_id(0) % SUBGROUP][OWN_SUBGROUP] = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE exchange subgroup_exchange(local mailbox *shared, int turn, uint first, uint last,
                                  uint least) {
    local uint *ends = shared->ends[turn % 2] + get_local_id(0);
    ends[1] = pick_bytes(first, last, 0x7610);
    atomic_min(&shared->least[turn][OWN_SUBGROUP], least);
    if (get_local_id(0) % SUBGROUP == 0)
        shared->least[turn ^ 2][OWN_SUBGROUP] = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    const exchange others = {ends[0], ends[2], shared->least[turn][OWN_SUBGROUP]};
    return others;
}

#endif
