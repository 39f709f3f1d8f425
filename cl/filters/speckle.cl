/* The speckle filter, across tiles.
 *
 * A first kernel finds the regions inside each tile of SPECKLE_WIDTH x SPECKLE_HEIGHT pixels and
 * settles most of them: large ones stay, and small ones that touch no border go. Each remaining
 * region gets a node, and its pixels a label:
 *   labels[pixel]   0 if settled, else the node's place among its tile's TILE_NODES
 *   nodes[node]     a union-find forest: a lower node, or for a root, ROOT + its size in pixels
 * Node 0 stands for every large region. speckle_borders joins nodes across the borders, and
 * apply_filters then drops the regions that are still apart from it. */

#define TILE_NODES (2 * (SPECKLE_WIDTH + SPECKLE_HEIGHT))
#define LARGE_REGION 0
#define ROOT 0x80000000u

/* Accesses that may meet another work-item's. Any parent seen is an ancestor, which is enough. */
#if NVIDIA
#define SHARED_LOAD(word) (*(word))
#define SHARED_STORE(word, value) (*(word) = (value))
#else
#define SHARED_LOAD(word) atomic_or(word, 0)
#define SHARED_STORE(word, value) atomic_xchg(word, value)
#endif

/* Returns the root, and its word. A search publishes each step, so that work-items on one chain
 * overtake each other and it halves every round. */
INLINE uint2 find_root(volatile global uint *nodes, uint node) {
    for (uint root = node, word;; root = word) {
        word = root == LARGE_REGION ? UINT_MAX : SHARED_LOAD(nodes + root);
        if (word >= ROOT)
            return (uint2)(root, word);
        if (root != node)
            SHARED_STORE(nodes + node, word);
    }
}

/* Fails if another work-item has changed the root since it was found. */
INLINE bool replace_root(volatile global uint *nodes, uint2 root, uint word) {
    return atomic_cmpxchg(nodes + root.s0, root.s1, word) == root.s1;
}

/* A region joins the large one as soon as it outgrows `max_size`, so few contend for any root. */
INLINE void unite_nodes(volatile global uint *nodes, uint a, uint b, uint max_size) {
    uint2 low, high;
    do {
        const uint2 first = find_root(nodes, a), second = find_root(nodes, b);
        low = first.s0 < second.s0 ? first : second;
        high = first.s0 < second.s0 ? second : first;
        if (low.s0 == high.s0)
            return;
    } while (!replace_root(nodes, high, low.s0));
    for (; low.s0 != LARGE_REGION; low = find_root(nodes, low.s0)) {
        const uint size = (low.s1 - ROOT) + (high.s1 - ROOT);
        if (replace_root(nodes, low, size > max_size ? LARGE_REGION : ROOT + size))
            return;
    }
}

/* `range` is in fixed point. */
INLINE bool linked(int a, int b, int range) {
    return min(a, b) != INVALID && abs_diff(a, b) <= (uint)range;
}

INLINE uint first_node(int x, int y, int width) {
    const uint tiles_across = (width + SPECKLE_WIDTH - 1) / SPECKLE_WIDTH;
    return ((uint)y / SPECKLE_HEIGHT * tiles_across + (uint)x / SPECKLE_WIDTH) * TILE_NODES;
}

INLINE uint node_of(uint label, int x, int y, int width) {
    return label ? first_node(x, y, width) + label : LARGE_REGION;
}

/* The labels on the two sides of a border, or 0 if the pixels are not linked. */
INLINE uint labels_across(global const short *map, global const uchar *labels, uint pixel,
                          uint other, int range) {
    return (labels[pixel] | labels[other] << 8) & -(int)linked(map[pixel], map[other], range);
}

/* A work-item takes one pixel of a tile's top or left border. It leaves a link to its neighbour
 * along the border if that has the same. */
kernel void speckle_borders(global const short *map, global const uchar *labels, int pitch,
                            int width, int height, int range, uint max_size, global uint *nodes) {
    const uint item = get_global_id(0);
    const int place = item % (SPECKLE_WIDTH + SPECKLE_HEIGHT);
    const bool on_top = place < SPECKLE_WIDTH;
    const int along = on_top ? place : place - SPECKLE_WIDTH;
    const int x = item / (SPECKLE_WIDTH + SPECKLE_HEIGHT) * SPECKLE_WIDTH + (on_top ? along : 0);
    const int y = get_global_id(1) * SPECKLE_HEIGHT + (on_top ? 0 : along);
    const int other_x = x - !on_top, other_y = y - on_top;
    if (x >= width || y >= height || other_x < 0 || other_y < 0)
        return;
    const uint pixel = y * pitch + x, other = other_y * pitch + other_x;
    const uint back = !along ? 0 : on_top ? 1 : pitch;
    const uint link = labels_across(map, labels, pixel, other, range);
    const uint before = labels_across(map, labels, pixel - back, other - back, range);
    if (link && (!along || link != before))
        unite_nodes(nodes, node_of(link & 0xff, x, y, width),
                    node_of(link >> 8, other_x, other_y, width), max_size);
}

/* Once the forest is complete. */
INLINE bool is_speckle(global const uint *nodes, uint node) {
    while (node != LARGE_REGION && node < ROOT)
        node = nodes[node];
    return node != LARGE_REGION;
}

/* Of a segment's pixels, given their labels. Those of one label are settled together. */
INLINE uint speckles_among(uint2 labels, global const uint *nodes, uint first) {
    uint speckles = 0;
    while (labels.s0 | labels.s1) {
        const uint word = labels.s1 ? labels.s1 : labels.s0;
        const uint label = word >> ((31 - clz(word)) & 24);
        /* Labels are below 128, so only a byte that was equal borrows. */
        const uint2 equal =
            ~(((labels ^ label * 0x01010101) | TOP_BITS) - 0x01010101) >> 7 & 0x01010101;
        labels &= ~(equal * 0xff);
        if (is_speckle(nodes, first + label))
            speckles |= (equal.s0 | equal.s1 << 4) * 0x01020408 >> 24;
    }
    return speckles;
}
