/* A team is TEAM neighbouring work-items, which share out the disparities of a path. At each step
 * they trade the costs at their ends and find the least of all: in registers where the team lies
 * within an NVIDIA warp, and otherwise through local memory. */

#define TEAM_SHUFFLES (NVIDIA && TEAM <= 32)
#define OWN_TEAM (GROUP_SIZE == TEAM ? 0 : (uint)get_local_id(0) / TEAM)

/* `below` is in its word's high half, `above` in the low one and `least` in both. The first
 * member's `below` and the last one's `above` are senseless. */
typedef struct team_news {
    uint below, above, least;
} team_news;

#if TEAM_SHUFFLES

typedef uint team_board;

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

INLINE void team_start(local team_board *board) {
}

INLINE team_news team_trade(local team_board *board, int turn, uint first, uint last, uint least) {
    team_news news;
    SHUFFLE("up", news.below, last, 1, 0);
    SHUFFLE("down", news.above, first, 1, 31);
#if NVIDIA >= 80 && TEAM == 32
    __asm__ volatile("redux.sync.min.u32 %0, %1, -1;" : "=r"(news.least) : "r"(least));
#else
    news.least = least;
    UNROLLED_FOR (int distance = 1; distance < TEAM; distance *= 2) {
        SHUFFLE("bfly", least, news.least, distance, 31);
        news.least = min(news.least, least);
    }
#endif
    return news;
}

#else

/* Trades take four turns in rotation, so that each needs only one barrier. */
typedef struct team_board {
    uint least[4][GROUP_SIZE / TEAM];
    uint ends[2][GROUP_SIZE + 2];
} team_board;

INLINE int same_for_group(int value) {
    return value;
}

INLINE void team_start(local team_board *board) {
    if (get_local_id(0) % TEAM < 4)
        board->least[get_local_id(0) % TEAM][OWN_TEAM] = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE team_news team_trade(local team_board *board, int turn, uint first, uint last, uint least) {
    local uint *ends = board->ends[turn % 2] + get_local_id(0);
    ends[1] = pick_bytes(first, last, 0x7610);
    atomic_min(&board->least[turn][OWN_TEAM], least);
    if (get_local_id(0) % TEAM == 0)
        board->least[turn ^ 2][OWN_TEAM] = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    const team_news news = {ends[0], ends[2], board->least[turn][OWN_TEAM]};
    return news;
}

#endif
