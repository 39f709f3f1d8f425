/* Row alignment.
 *
 * `strips` holds vertical gradients: for each row of patches, PATCH_HEIGHT rows of the left image
 * and then PATCH_STRIP_ROWS of the right. `costs` holds, for each patch and vertical shift,
 * PATCH_LANES minima, each over its share of the disparities. `histograms` holds, for each control
 * point, the weight of the votes for each offset. */

#define STRIP_ROWS (PATCH_HEIGHT + PATCH_STRIP_ROWS)
#define OFFSETS (2 * MAX_OFFSET + 1)

INLINE int middle_of(int index, int count, int length) {
    return length * (2 * index + 1) / (2 * count);
}

/* The grid is width x STRIP_ROWS x rows of patches. */
kernel void align_gradients(global const uchar *left, uint left_stride, global const uchar *right,
                            uint right_stride, int width, int height, int rows,
                            global uchar *strips) {
    const int x = get_global_id(0), line = get_global_id(1), row = get_global_id(2);
    if (x >= width)
        return;
    const bool is_left = line < PATCH_HEIGHT;
    const int y = middle_of(row, rows, height) - PATCH_HEIGHT / 2 +
                  (is_left ? line : line - PATCH_HEIGHT - PATCH_SEARCH_ROWS);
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

/* The grid is (columns of patches x PATCH_LANES) x shifts x rows of patches. */
kernel void align_patches(global const uchar *strips, int width, int columns, int lowest,
                          int highest, int least_span, global ushort *costs) {
    const int column = get_global_id(0) / PATCH_LANES, lane = get_global_id(0) % PATCH_LANES;
    const int shift = get_global_id(1), row = get_global_id(2);
    if (column >= columns)
        return;
    const int x = middle_of(column, columns, width) - PATCH_WIDTH / 2;
    const int first = max(lowest, x + PATCH_WIDTH - width), last = min(highest, x);
    uint least = USHRT_MAX;
    if (last - first >= least_span) {
        global const uchar *left = strips + row * STRIP_ROWS * width + x;
        global const uchar *right = left + (PATCH_HEIGHT + shift) * width;
#if AMPLE_REGISTERS
        uint4 own[PATCH_HEIGHT];
        UNROLLED_FOR (int j = 0; j < PATCH_HEIGHT; j++)
            own[j] = window_row(left + j * width);
#endif
        for (int d = first + lane; d <= last; d += PATCH_LANES) {
            uint halves = 0;
#if AMPLE_REGISTERS
            UNROLLED_FOR (int j = 0; j < PATCH_HEIGHT; j++)
                halves += row_cost(own[j], window_row(right + j * width - d));
#else
            /* Unrolled, this crashes Mesa's compiler for Mali. It unrolls any short loop whose
             * count it knows, even a ROLLED_FOR. */
            for (int at = 0; at < PATCH_HEIGHT * width; at += width)
                halves += row_cost(window_row(left + at), window_row(right + at - d));
#endif
            least = min(least, (halves & 0xffff) + (halves >> 16));
        }
    }
    costs[((row * columns + column) * PATCH_SHIFTS + shift) * PATCH_LANES + lane] = least;
}

INLINE int least_of_lanes(global const ushort *lanes) {
    ushort8 least = vload8(0, lanes);
    UNROLLED_FOR (int i = 1; i < PATCH_LANES / 8; i++)
        least = min(least, vload8(i, lanes));
    const ushort4 four = min(least.lo, least.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

/* The grid is offsets x points. */
kernel void align_priors(global int *histograms) {
    const int index = get_global_id(0);
    if (index < OFFSETS)
        histograms[get_global_id(1) * OFFSETS + index] = index == MAX_OFFSET ? PRIOR_WEIGHT : 0;
}

INLINE int nearness(int patch, int patches, int point) {
    const int place = middle_of(patch, patches, (CONTROL_POINTS - 1) * CONTROL_SPACING);
    return max(0, CONTROL_RADIUS - (int)abs(place - point * CONTROL_SPACING));
}

/* The grid is columns of patches x rows of patches x points. */
kernel void align_votes(global const ushort *costs, int columns, int rows, global int *histograms) {
    const int column = get_global_id(0), row = get_global_id(1), point = get_global_id(2);
    const int near = nearness(column, columns, point % CONTROL_POINTS) *
                     nearness(row, rows, point / CONTROL_POINTS);
    if (column >= columns || !near)
        return;
#define LEAST_AT(shift)                                                                            \
    least_of_lanes(costs + ((row * columns + column) * PATCH_SHIFTS + (shift)) * PATCH_LANES)
#if AMPLE_REGISTERS
    int least[PATCH_SHIFTS];
    UNROLLED_FOR (int shift = 0; shift < PATCH_SHIFTS; shift++)
        least[shift] = LEAST_AT(shift);
#undef LEAST_AT
#define LEAST_AT(shift) least[shift]
#endif
    int best = PATCH_SEARCH_ROWS;
    for (int shift = 0; shift < PATCH_SHIFTS; shift++)
        best = LEAST_AT(shift) < LEAST_AT(best) ? shift : best;
    if (best == 0 || best == PATCH_SHIFTS - 1)
        return;
    const int before = LEAST_AT(best - 1), cost = LEAST_AT(best), after = LEAST_AT(best + 1);
    const int slope = max(before, after) - cost, sharpness = 32 * slope / (cost + slope + 64);
    if (slope)
        atomic_add(histograms + point * OFFSETS + best * FIXED_SCALE +
                       subpixel_offset(before, cost, after),
                   sharpness * sharpness * sharpness / 32 * near);
}

kernel void align_control_points(global const int *histograms, global int *points) {
    const int point = get_global_id(0);
    if (point >= CONTROL_POINTS * CONTROL_POINTS)
        return;
    global const int *weights = histograms + point * OFFSETS;
    int total = 0, reached = 0, median = -MAX_OFFSET;
    for (int i = 0; i < OFFSETS; i++)
        total += weights[i];
    /* Without the early end, compilers unroll both loops and keep every weight. */
    for (int i = 0; i < OFFSETS && (AMPLE_REGISTERS || 2 * reached < total); i++) {
        reached += weights[i];
        median += 2 * reached < total;
    }
    points[point] = median;
}

INLINE int blend(int first, int second, int share, int shares) {
    return first * (shares - share) + second * share;
}

kernel void align_rows(global const uchar *right, uint stride, int width, int height,
                       global const int *points, global uchar *aligned) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    const uint span = (CONTROL_POINTS - 1) * CONTROL_STEPS, across = x * span / width,
               down = y * span / height;
    global const int *point =
        points + down / CONTROL_STEPS * CONTROL_POINTS + across / CONTROL_STEPS;
    const int scaled =
        blend(blend(point[0], point[CONTROL_POINTS], down % CONTROL_STEPS, CONTROL_STEPS),
              blend(point[1], point[CONTROL_POINTS + 1], down % CONTROL_STEPS, CONTROL_STEPS),
              across % CONTROL_STEPS, CONTROL_STEPS);
    const uint source =
        clamp(y * FIXED_SCALE + ((scaled + (1 << 11)) >> 12), 0, (height - 1) * FIXED_SCALE);
    const int share = source % FIXED_SCALE;
    global const uchar *above = right + source / FIXED_SCALE * (size_t)stride + x;
    aligned[y * width + x] =
        (blend(*above, above[share ? stride : 0], share, FIXED_SCALE) + FIXED_SCALE / 2) /
        FIXED_SCALE;
}
