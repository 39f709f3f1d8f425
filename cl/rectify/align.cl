/* Row alignment.
 *
 * `strips` holds vertical gradients: for each row of probes, PROBE_HEIGHT rows of the left image
 * and then PROBE_STRIP_ROWS of the right. `costs` holds, for each probe and vertical shift,
 * PROBE_LANES minima, each over its share of the disparities. `tallies` holds, for each node, the
 * weight of the votes for each offset. */

#define STRIP_ROWS (PROBE_HEIGHT + PROBE_STRIP_ROWS)
#define OFFSETS (2 * MAX_OFFSET + 1)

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

/* The grid is (columns of probes x PROBE_LANES) x shifts x rows of probes. */
kernel void align_probes(global const uchar *strips, int width, int columns, int lowest,
                         int highest, int least_span, global ushort *costs) {
    const int column = get_global_id(0) / PROBE_LANES, lane = get_global_id(0) % PROBE_LANES;
    const int shift = get_global_id(1), row = get_global_id(2);
    if (column >= columns)
        return;
    const int x = middle_of(column, columns, width) - PROBE_WIDTH / 2;
    const int first = max(lowest, x + PROBE_WIDTH - width), last = min(highest, x);
    uint least = USHRT_MAX;
    if (last - first >= least_span) {
        global const uchar *left = strips + row * STRIP_ROWS * width + x;
        global const uchar *right = left + (PROBE_HEIGHT + shift) * width;
        uint4 own[PROBE_HEIGHT];
        UNROLLED_FOR (int j = 0; j < PROBE_HEIGHT; j++)
            own[j] = window_row(left + j * width);
        for (int d = first + lane; d <= last; d += PROBE_LANES) {
            uint halves = 0;
            UNROLLED_FOR (int j = 0; j < PROBE_HEIGHT; j++)
                halves += row_cost(own[j], window_row(right + j * width - d));
            least = min(least, (halves & 0xffff) + (halves >> 16));
        }
    }
    costs[((row * columns + column) * PROBE_SHIFTS + shift) * PROBE_LANES + lane] = least;
}

INLINE int least_of_lanes(global const ushort *lanes) {
    ushort8 least = vload8(0, lanes);
    UNROLLED_FOR (int i = 1; i < PROBE_LANES / 8; i++)
        least = min(least, vload8(i, lanes));
    const ushort4 four = min(least.lo, least.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

/* The grid is offsets x nodes. */
kernel void align_priors(global int *tallies) {
    const int index = get_global_id(0);
    if (index < OFFSETS)
        tallies[get_global_id(1) * OFFSETS + index] = index == MAX_OFFSET ? PRIOR_WEIGHT : 0;
}

INLINE int nearness(int probe, int probes, int node) {
    const int place = middle_of(probe, probes, (ALIGN_NODES - 1) * NODE_SPACING);
    return max(0, NODE_RADIUS - (int)abs(place - node * NODE_SPACING));
}

/* The grid is columns of probes x rows of probes x nodes. */
kernel void align_votes(global const ushort *costs, int columns, int rows, global int *tallies) {
    const int column = get_global_id(0), row = get_global_id(1), node = get_global_id(2);
    const int near =
        nearness(column, columns, node % ALIGN_NODES) * nearness(row, rows, node / ALIGN_NODES);
    if (column >= columns || !near)
        return;
    int least[PROBE_SHIFTS], best = PROBE_REACH;
    UNROLLED_FOR (int shift = 0; shift < PROBE_SHIFTS; shift++)
        least[shift] =
            least_of_lanes(costs + ((row * columns + column) * PROBE_SHIFTS + shift) * PROBE_LANES);
    for (int shift = 0; shift < PROBE_SHIFTS; shift++)
        best = least[shift] < least[best] ? shift : best;
    if (best == 0 || best == PROBE_SHIFTS - 1)
        return;
    const int before = least[best - 1], cost = least[best], after = least[best + 1];
    const int slope = max(before, after) - cost, sharpness = 32 * slope / (cost + slope + 64);
    if (slope)
        atomic_add(tallies + node * OFFSETS + best * FIXED_SCALE +
                       subpixel_offset(before, cost, after),
                   sharpness * sharpness * sharpness / 32 * near);
}

kernel void align_nodes(global const int *tallies, global int *nodes) {
    const int node = get_global_id(0);
    if (node >= ALIGN_NODES * ALIGN_NODES)
        return;
    global const int *weights = tallies + node * OFFSETS;
    int total = 0, reached = 0, median = -MAX_OFFSET;
    for (int i = 0; i < OFFSETS; i++)
        total += weights[i];
    for (int i = 0; i < OFFSETS; i++) {
        reached += weights[i];
        median += 2 * reached < total;
    }
    nodes[node] = median;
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
