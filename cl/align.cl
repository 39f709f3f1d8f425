/* Row alignment, in five launches.
 *
 * `strips` holds vertical gradients: for each row of probes, PROBE_HEIGHT rows of the left image
 * and then PROBE_STRIP_ROWS of the right. `costs` holds, for each probe and vertical shift,
 * PROBE_LANES minima, each over its share of the disparities. A vote is an offset and a weight. */

#define STRIP_ROWS (PROBE_HEIGHT + PROBE_STRIP_ROWS)

INLINE int middle_of(int index, int count, int length) {
    return length * (2 * index + 1) / (2 * count);
}

/* The grid is width x STRIP_ROWS x rows of probes. */
kernel void align_gradients(global const uchar *left, uint left_stride, global const uchar *right,
                            uint right_stride, int width, int height, int rows,
                            global uchar *strips) {
    const int x = get_global_id(0), line = get_global_id(1), row = get_global_id(2);
    if (x >= width)
        return;
    const bool is_left = line < PROBE_HEIGHT;
    const int y = middle_of(row, rows, height) - PROBE_HEIGHT / 2 +
                  (is_left ? line : line - PROBE_HEIGHT - PROBE_REACH);
    global const uchar *image = is_left ? left : right;
    const size_t stride = is_left ? left_stride : right_stride;
    global const uchar *above = image + clamp(y - 1, 0, height - 1) * stride;
    global const uchar *below = image + clamp(y + 1, 0, height - 1) * stride;
    const int before = max(x - 1, 0), after = min(x + 1, width - 1);
    const int gradient =
        below[before] - above[before] + 2 * (below[x] - above[x]) + below[after] - above[after];
    strips[(row * STRIP_ROWS + line) * width + x] =
        clamp(gradient, -ALIGN_GRADIENT_CAP, ALIGN_GRADIENT_CAP) + ALIGN_GRADIENT_CAP;
}

/* A row of a window, which may start at any byte. */
INLINE uint4 window_row(global const uchar *first) {
    return as_uint4(vload16(0, first));
}

/* No difference is over 126, so two of them add within a byte. Returns two halves of a sum. */
INLINE uint row_cost(uint4 a, uint4 b) {
    const uint2 sums = (uint2)(byte_differences(a.x, b.x) + byte_differences(a.y, b.y),
                               byte_differences(a.z, b.z) + byte_differences(a.w, b.w));
    return (sums.x & 0x00ff00ff) + odd_bytes(sums.x) + (sums.y & 0x00ff00ff) + odd_bytes(sums.y);
}

/* The grid is (columns of probes x PROBE_LANES) x rows of probes. A work-item reads each row of the
 * right strip once, for all the shifts that cover it. */
kernel void align_probes(global const uchar *strips, int width, int columns, int lowest,
                         int highest, global ushort *costs) {
    const int column = get_global_id(0) / PROBE_LANES, lane = get_global_id(0) % PROBE_LANES;
    const int row = get_global_id(1);
    if (column >= columns)
        return;
    const int x = middle_of(column, columns, width) - PROBE_WIDTH / 2;
    const int first = max(lowest, x + PROBE_WIDTH - width) + lane, last = min(highest, x);
    global const uchar *left = strips + row * STRIP_ROWS * width + x;

    uint least[PROBE_SHIFTS];
    UNROLLED_FOR (int shift = 0; shift < PROBE_SHIFTS; shift++)
        least[shift] = USHRT_MAX;
    for (int d = first; d <= last; d += PROBE_LANES) {
        uint4 own[PROBE_HEIGHT];
        uint sums[PROBE_SHIFTS] = {0};
        UNROLLED_FOR (int j = 0; j < PROBE_HEIGHT; j++)
            own[j] = window_row(left + j * width);
        UNROLLED_FOR (int line = 0; line < PROBE_STRIP_ROWS; line++) {
            const uint4 other = window_row(left + (PROBE_HEIGHT + line) * width - d);
            UNROLLED_FOR (int j = 0; j < PROBE_HEIGHT; j++)
                if (0 <= line - j && line - j < PROBE_SHIFTS)
                    sums[line - j] += row_cost(own[j], other);
        }
        UNROLLED_FOR (int shift = 0; shift < PROBE_SHIFTS; shift++)
            least[shift] = min(least[shift], (sums[shift] & 0xffff) + (sums[shift] >> 16));
    }
    UNROLLED_FOR (int shift = 0; shift < PROBE_SHIFTS; shift++)
        costs[((row * columns + column) * PROBE_SHIFTS + shift) * PROBE_LANES + lane] =
            least[shift];
}

INLINE int least_of_lanes(global const ushort *lanes) {
    ushort8 least = vload8(0, lanes);
    UNROLLED_FOR (int i = 1; i < PROBE_LANES / 8; i++)
        least = min(least, vload8(i, lanes));
    const ushort4 four = min(least.lo, least.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

kernel void align_votes(global const ushort *costs, int probes, global short2 *votes) {
    const int probe = get_global_id(0);
    if (probe >= probes)
        return;
    int least[PROBE_SHIFTS], best = PROBE_REACH;
    UNROLLED_FOR (int shift = 0; shift < PROBE_SHIFTS; shift++)
        least[shift] = least_of_lanes(costs + (probe * PROBE_SHIFTS + shift) * PROBE_LANES);
    for (int shift = 0; shift < PROBE_SHIFTS; shift++)
        best = least[shift] < least[best] ? shift : best;

    short2 vote = 0;
    const bool inside = 0 < best && best < PROBE_SHIFTS - 1;
    const int cost = least[best], slope = inside ? max(least[best - 1], least[best + 1]) - cost : 0;
    if (slope) {
        const int sharpness = 32 * slope / (cost + slope + 64);
        vote.x = (best - PROBE_REACH) * FIXED_SCALE +
                 subpixel_offset(least[best - 1], cost, least[best + 1]);
        vote.y = sharpness * sharpness * sharpness / 32;
    }
    votes[probe] = vote;
}

INLINE int nearness(int probe, int probes, int node) {
    const int place = middle_of(probe, probes, (ALIGN_NODES - 1) * NODE_SPACING);
    return max(0, NODE_RADIUS - (int)abs(place - node * NODE_SPACING));
}

/* The grid is offsets x nodes x nodes. The work-item whose offset is the node's median writes it.
 */
kernel void align_nodes(global const short2 *votes, int columns, int rows, global int *nodes) {
    const int offset = (int)get_global_id(0) - MAX_OFFSET;
    const int node_x = get_global_id(1), node_y = get_global_id(2);
    if (offset > MAX_OFFSET)
        return;
    int total = PRIOR_WEIGHT, below = offset > 0 ? PRIOR_WEIGHT : 0, at = offset ? 0 : PRIOR_WEIGHT;
    int across[MAX_PROBES_ACROSS];
    UNROLLED_FOR (int column = 0; column < MAX_PROBES_ACROSS; column++)
        across[column] = column < columns ? nearness(column, columns, node_x) : 0;
    for (int row = 0; row < rows; row++) {
        const int down = nearness(row, rows, node_y);
        if (!down)
            continue;
        UNROLLED_FOR (int column = 0; column < MAX_PROBES_ACROSS; column++) {
            const short2 vote = votes[row * columns + min(column, columns - 1)];
            const int weight = vote.y * across[column] * down;
            total += weight;
            below += vote.x < offset ? weight : 0;
            at += vote.x == offset ? weight : 0;
        }
    }
    if (2 * below < total && total <= 2 * (below + at))
        nodes[node_y * ALIGN_NODES + node_x] = offset;
}

INLINE int blend(int first, int second, int share, int shares) {
    return first * (shares - share) + second * share;
}

kernel void align_rows(global const uchar *right, uint stride, int width, int height,
                       global const int *nodes, global uchar *aligned) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    const uint span = (ALIGN_NODES - 1) * NODE_SHARES, across = x * span / width,
               down = y * span / height;
    global const int *node = nodes + down / NODE_SHARES * ALIGN_NODES + across / NODE_SHARES;
    const int scaled = blend(blend(node[0], node[ALIGN_NODES], down % NODE_SHARES, NODE_SHARES),
                             blend(node[1], node[ALIGN_NODES + 1], down % NODE_SHARES, NODE_SHARES),
                             across % NODE_SHARES, NODE_SHARES);
    const uint source =
        clamp(y * FIXED_SCALE + ((scaled + (1 << 11)) >> 12), 0, (height - 1) * FIXED_SCALE);
    const int share = source % FIXED_SCALE;
    global const uchar *above = right + source / FIXED_SCALE * (size_t)stride + x;
    aligned[y * width + x] =
        (blend(*above, above[share ? stride : 0], share, FIXED_SCALE) + FIXED_SCALE / 2) /
        FIXED_SCALE;
}
