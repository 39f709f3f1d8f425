/* The speckle filter, across tiles.
 *
 * A first kernel finds the regions inside each tile of SPECKLE_WIDTH x SPECKLE_HEIGHT pixels and
 * settles most of them: large ones stay, and small ones that touch no border go. Each remaining
 * region gets a node, and its pixels a label:
 *   labels[pixel]            0 if settled, else the node's place among its tile's TILE_NODES
 *   nodes.parent[node]       a union-find forest, in which a lower node is the parent
 *   nodes.size[node]         pixels; a tile uses its places from 1 up to the first size of 0
 * Node 0 stands for every large region. The kernels here join nodes across the borders and add up
 * their sizes; apply_filters then drops the small ones. */

#define TILE_NODES (2 * (SPECKLE_WIDTH + SPECKLE_HEIGHT))
#define LARGE_REGION 0

/* Accesses that may meet another work-item's. Any value seen is an ancestor, which is enough. */
#if NVIDIA
#define SHARED_LOAD(word) (*(word))
#define SHARED_STORE(word, value) (*(word) = (value))
#else
#define SHARED_LOAD(word) atomic_or(word, 0)
#define SHARED_STORE(word, value) atomic_xchg(word, value)
#endif

/* Defines find_<space> and unite_<space>. A search publishes each step, so that work-items on one
 * chain overtake each other and it halves every round. */
#define DEFINE_UNION_FIND(space)                                                                   \
    INLINE uint find_##space(volatile space uint *parent, uint node) {                             \
        uint root = SHARED_LOAD(parent + node);                                                    \
        for (uint next; (next = SHARED_LOAD(parent + root)) != root; root = next)                  \
            SHARED_STORE(parent + node, next);                                                     \
        return root;                                                                               \
    }                                                                                              \
    INLINE void unite_##space(volatile space uint *parent, uint a, uint b) {                       \
        while (a != b) {                                                                           \
            const uint root_a = find_##space(parent, a), root_b = find_##space(parent, b);         \
            const uint high = max(root_a, root_b);                                                 \
            b = min(root_a, root_b);                                                               \
            a = high == b ? b : atomic_cmpxchg(parent + high, high, b);                            \
            a = a == high ? b : a;                                                                 \
        }                                                                                          \
    }

DEFINE_UNION_FIND(global)

/* `range` is in fixed point. */
INLINE bool linked(int a, int b, int range) {
    return min(a, b) != INVALID && abs_diff(a, b) <= (uint)range;
}

INLINE uint first_node(int x, int y, int width) {
    const uint tiles_across = (width + SPECKLE_WIDTH - 1) / SPECKLE_WIDTH;
    return ((uint)y / SPECKLE_HEIGHT * tiles_across + (uint)x / SPECKLE_WIDTH) * TILE_NODES;
}

INLINE uint node_at(global const uchar *labels, int pitch, int x, int y, int width) {
    const uint label = labels[y * pitch + x];
    return label ? first_node(x, y, width) + label : LARGE_REGION;
}

/* A work-item takes one pixel of a tile's top or left border. */
kernel void speckle_borders(global const short *map, global const uchar *labels, int pitch,
                            int width, int height, int range, global uint *parent) {
    const uint item = get_global_id(0);
    const int place = item % (SPECKLE_WIDTH + SPECKLE_HEIGHT);
    const bool on_top = place < SPECKLE_WIDTH;
    const int x = item / (SPECKLE_WIDTH + SPECKLE_HEIGHT) * SPECKLE_WIDTH + (on_top ? place : 0);
    const int y = get_global_id(1) * SPECKLE_HEIGHT + (on_top ? 0 : place - SPECKLE_WIDTH);
    const int other_x = x - !on_top, other_y = y - on_top;
    if (x >= width || y >= height || other_x < 0 || other_y < 0)
        return;
    const uint node = node_at(labels, pitch, x, y, width);
    const uint other = node_at(labels, pitch, other_x, other_y, width);
    if (linked(map[y * pitch + x], map[other_y * pitch + other_x], range))
        unite_global(parent, node, other);
}

/* Points each node straight at its root, and adds its size there. `tile_items` work-items take
 * turns at a tile's nodes. */
kernel void speckle_sizes(global uint *parent, global uint *size, uint tiles, uint tile_items) {
    const uint item = get_global_id(0), first = item / tile_items * TILE_NODES;
    if (item / tile_items >= tiles)
        return;
    for (uint node = first + 1 + item % tile_items; node < first + TILE_NODES; node += tile_items) {
        const uint pixels = SHARED_LOAD(size + node);
        if (!pixels)
            return;
        const uint root = find_global(parent, node);
        if (root != node && root != LARGE_REGION)
            atomic_add(size + root, pixels);
    }
}

INLINE bool is_speckle(global const uint *parent, global const uint *size, uint node,
                       uint max_size) {
    if (node == LARGE_REGION)
        return false;
    const uint root = parent[node];
    return root != LARGE_REGION && size[root] <= max_size;
}
