/* Semi-global matching as src/reference/sgm.c defines it, and its gradient.
 *
 * A warp takes a line of a path, or a pixel; a lane has SPAN disparities. Volumes are
 * [path][pixel][lane]. The paths record their choices, and the gradient follows them back. */
#pragma once

#include "common.cuh"

constexpr int PATHS = 4, SPAN = DISPARITIES / WARP, INVALID = -32768, UNREACHABLE = 1 << 20;
constexpr int UNIQUENESS = 2; /* of the preset */
constexpr float TEMPERATURE = 15, NEGLIGIBLE = 2e-5f;

enum Choice {
    STAY,
    FROM_BELOW,
    FROM_ABOVE,
    JUMP
};

template <class Item> struct alignas(SPAN * sizeof(Item)) Span { Item at[SPAN]; };

struct Paths {
    Span<uint8_t> *costs;
    uint16_t *choices; /* two bits each */
    uint8_t *lowest;
};

struct Line {
    int first, step, length;
    size_t origin; /* of its path, in pixels */
};

__host__ __device__ inline int count_lines(Shape shape) {
    return 2 * shape.batch * (shape.height + shape.width);
}

__device__ Line line_at(Shape shape, int index) {
    const int backward = index & 1, rows = shape.batch * shape.height, number = index / 2;
    const int column = number - rows, area = shape.height * shape.width;
    Line line = {number * shape.width, 1, shape.width, (size_t)backward * shape.pixels()};
    if (column >= 0)
        line = {column / shape.width * area + column % shape.width, shape.width, shape.height,
                (size_t)(2 + backward) * shape.pixels()};
    if (backward)
        line.first += (line.length - 1) * line.step, line.step = -line.step;
    return line;
}

__device__ inline int lowered(int full, int halving_step, int step) {
    return (full * halving_step + (halving_step + step) / 2) / (halving_step + step);
}

__device__ void follow_line(Shape shape, Line line, int lane, const float *__restrict__ image,
                            const uint32_t *__restrict__ descriptors, Paths paths) {
    const uint32_t *right = descriptors + shape.pixels();
    int before[SPAN + 2] = {}, lowest = 0;
    float intensity = 0;
    for (int i = 0, pixel = line.first; i < line.length; i++, pixel += line.step) {
        const int step = (int)fabsf(image[pixel] - intensity), x = shape.x(pixel);
        const int p1 = lowered(P1, 45, step), p2 = max(P1, lowered(P2, 8, step));
        intensity = image[pixel];
        const int below = __shfl_up_sync(ALL_LANES, before[SPAN], 1);
        const int above = __shfl_down_sync(ALL_LANES, before[1], 1);
        before[0] = lane ? below : UNREACHABLE;
        before[SPAN + 1] = lane < WARP - 1 ? above : UNREACHABLE;

        Span<uint8_t> after;
        int choices = 0, best = UNREACHABLE;
        for (int k = 0; k < SPAN; k++) {
            const int d = lane * SPAN + k;
            const int way =
                min(min(4 * before[k + 1] + STAY, 4 * (lowest + p2) + JUMP),
                    min(4 * (before[k] + p1) + FROM_BELOW, 4 * (before[k + 2] + p1) + FROM_ABOVE));
            after.at[k] = __popc(descriptors[pixel] ^ right[pixel - min(d, x)]) + way / 4 - lowest;
            choices |= (way & 3) << 2 * k;
            best = min(best, after.at[k] << 8 | d);
        }
        best = __reduce_min_sync(ALL_LANES, best);
        lowest = best >> 8;
        for (int k = 0; k < SPAN; k++)
            before[k + 1] = after.at[k];
        const size_t at = line.origin + pixel;
        paths.costs[at * WARP + lane] = after;
        paths.choices[at * WARP + lane] = choices;
        paths.lowest[at] = best & 255;
    }
}

/* The sums of the paths; UNREACHABLE where the partner is outside the right view. */
__device__ Span<int> sums_at(Shape shape, const Span<uint8_t> *costs, int pixel, int lane) {
    Span<int> sums = {};
    for (int path = 0; path < PATHS; path++) {
        const Span<uint8_t> own = costs[((size_t)path * shape.pixels() + pixel) * WARP + lane];
        for (int k = 0; k < SPAN; k++)
            sums.at[k] = lane * SPAN + k > shape.x(pixel) ? UNREACHABLE : sums.at[k] + own.at[k];
    }
    return sums;
}

/* The lowest sum << 8 | its disparity, among those that pass. */
template <class Test> __device__ int lowest_where(Span<int> sums, int lane, Test passes) {
    int best = UNREACHABLE << 8;
    for (int k = 0; k < SPAN; k++)
        if (passes(lane * SPAN + k))
            best = min(best, sums.at[k] << 8 | (lane * SPAN + k));
    return __reduce_min_sync(ALL_LANES, best);
}

__device__ void select_winner(Span<int> sums, int lane, int &disparity, int &key) {
    const int best = lowest_where(sums, lane, [](int) { return true; });
    const int winner = best & 255, cost = best >> 8;
    const int rival = lowest_where(sums, lane, [=](int d) { return abs(d - winner) > 1; }) >> 8;
    const int below = lowest_where(sums, lane, [=](int d) { return d == winner - 1; }) >> 8;
    const int above = lowest_where(sums, lane, [=](int d) { return d == winner + 1; }) >> 8;
    const int slope = max(max(below, above) - cost, 1);
    const int distance =
        max(below, above) < UNREACHABLE ? (abs(below - above) * 16 + slope) / (2 * slope) : 0;
    const bool unique = rival * 100 > cost * (100 + UNIQUENESS);
    disparity = unique ? 16 * winner + (below > above ? distance : -distance) : INVALID;
    key = cost;
}

__device__ inline float warp_sum(float value) {
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* The loss is -log(0.04 + the share of a softmax over the sums that lies near the truth). */
__device__ Span<float> gradient_of_sums(Span<int> sums, int lane, float truth, float weight) {
    const int lowest = lowest_where(sums, lane, [](int) { return true; }) >> 8;
    Span<float> share, near, gradient;
    float total = 0, right = 0;
    for (int k = 0; k < SPAN; k++) {
        const float error = lane * SPAN + k - truth;
        total += share.at[k] = expf((lowest - sums.at[k]) / TEMPERATURE);
        right += near.at[k] = share.at[k] * expf(-1.1f * error * error);
    }
    total = warp_sum(total), right = warp_sum(right) / total;
    for (int k = 0; k < SPAN; k++)
        gradient.at[k] =
            weight * (near.at[k] - right * share.at[k]) / (total * (right + 0.04f) * TEMPERATURE);
    return gradient;
}

__device__ void retrace_line(Shape shape, Line line, int lane, Paths paths,
                             const Span<float> *__restrict__ of_sums, float *of_costs) {
    float carried[SPAN] = {};
    for (int i = line.length - 1; i >= 0; i--) {
        const size_t pixel = line.first + i * line.step, at = line.origin + pixel;
        const Span<float> own = of_sums[pixel * WARP + lane];
        const int choices = paths.choices[at * WARP + lane];
        const int jumped_from = i ? paths.lowest[at - line.step] : 0;
        float passed[SPAN + 2] = {}, jumped = 0;
        for (int k = 0; k < SPAN; k++) {
            const float gradient = carried[k] + own.at[k];
            if (fabsf(gradient) > NEGLIGIBLE / PATHS)
                atomicAdd(of_costs + (pixel * WARP + lane) * SPAN + k, gradient);
            const int choice = choices >> 2 * k & 3;
            passed[k] += choice == FROM_BELOW ? gradient : 0;
            passed[k + 1] += choice == STAY ? gradient : 0;
            passed[k + 2] += choice == FROM_ABOVE ? gradient : 0;
            jumped += choice == JUMP ? gradient : 0;
        }
        /* Nothing is passed beyond the range, so the lanes may wrap round. */
        passed[SPAN] += __shfl_sync(ALL_LANES, passed[0], (lane + 1) % WARP);
        passed[1] += __shfl_sync(ALL_LANES, passed[SPAN + 1], (lane + WARP - 1) % WARP);
        jumped = warp_sum(jumped);
        for (int k = 0; k < SPAN; k++)
            carried[k] = passed[k + 1] + (lane * SPAN + k == jumped_from ? jumped : 0);
    }
}

/* For the bit `lane` of a pixel in one view. Setting it adds 1 to the costs with partners that
 * lack it, and takes 1 from the others. */
__device__ float gradient_of_bit(Shape shape, bool right, int pixel, int lane,
                                 const uint32_t *descriptors, const float *of_costs) {
    const uint32_t *partners = descriptors + !right * shape.pixels() + pixel;
    const int room = right ? shape.width - 1 - shape.x(pixel) : shape.x(pixel);
    float sum = 0;
    for (int first = 0; first < DISPARITIES; first += WARP) {
        const int d = first + lane;
        const float own = d <= room ? of_costs[(size_t)(pixel + right * d) * DISPARITIES + d] : 0;
        for (unsigned lanes = __ballot_sync(ALL_LANES, fabsf(own) > NEGLIGIBLE); lanes;
             lanes &= lanes - 1) {
            const int from = __ffs(lanes) - 1;
            const float gradient = __shfl_sync(ALL_LANES, own, from);
            sum +=
                partners[right ? first + from : -first - from] >> lane & 1 ? -gradient : gradient;
        }
    }
    return sum;
}
