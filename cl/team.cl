/* A team is TEAM neighbouring work-items, which share out the disparities of a path. At each step
 * they trade the costs at their ends and find the least of all: in registers where the team lies
 * within an NVIDIA warp, and otherwise through local memory. */

#define TEAM_SHUFFLES (NVIDIA && TEAM <= 32)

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
INLINE int uniform(int value) {
    SHUFFLE("idx", value, value, 0, 31);
    return value;
}

INLINE team_news team_trade(local team_board *board, uint first, uint last, uint least) {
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

typedef struct team_board {
    union {
        uint4 quad[GROUP_SIZE / 4];
        uint word[GROUP_SIZE];
    } least;
    uint ends[GROUP_SIZE + 2];
} team_board;

INLINE int uniform(int value) {
    return value;
}

/* Successive trades must use different boards. */
INLINE team_news team_trade(local team_board *board, uint first, uint last, uint least) {
    const uint item = get_local_id(0);
    board->least.word[item] = least;
    board->ends[item + 1] = pick_bytes(first, last, 0x7610);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uint4 *quads = board->least.quad + item / TEAM * (TEAM / 4);
    uint4 lesser = quads[0];
    UNROLLED_FOR (int i = 1; i < TEAM / 4; i++)
        lesser = min(lesser, quads[i]);
    const team_news news = {board->ends[item], board->ends[item + 2],
                            min(min(lesser.s0, lesser.s1), min(lesser.s2, lesser.s3))};
    return news;
}

#endif
