/* The filters between matching and the refiner, as src/reference defines them. Maps are in
 * sixteenths of a pixel. */
#pragma once

#include "sgm.cuh"

constexpr int LR_TOLERANCE = 1, SPECKLE_SIZE = 40, SPECKLE_RANGE = 2 * 16; /* of the preset */
constexpr int TEXTURE_GROUP = 8;

__device__ inline int whole(int disparity) {
    return (disparity + 8) >> 4;
}

void check_left_right(cudaStream_t stream, Shape shape, int *map, const int *costs, int *best) {
    cudaMemsetAsync(best, 0x7f, shape.pixels() * sizeof(int), stream);
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        if (map[pixel] != INVALID)
            atomicMin(best + pixel - whole(map[pixel]), costs[pixel] << 8 | whole(map[pixel]));
    });
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        const int own = whole(map[pixel]);
        if (map[pixel] != INVALID && abs((best[pixel - own] & 255) - own) > LR_TOLERANCE)
            map[pixel] = INVALID;
    });
}

void drop_blank_areas(cudaStream_t stream, Shape shape, const float *image, int *map) {
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        const int group = pixel - shape.x(pixel) % TEXTURE_GROUP;
        float darkest = 255, brightest = 0;
        for (int i = -TEXTURE_GROUP; i < 2 * TEXTURE_GROUP; i++) {
            const float intensity = image[shape.moved(group, i, 0)];
            darkest = fminf(darkest, intensity), brightest = fmaxf(brightest, intensity);
        }
        if (brightest - darkest < MIN_TEXTURE)
            map[pixel] = INVALID;
    });
}

/* Union-find, in which a parent is never after its child. */
__device__ int root_of(volatile int *parents, int pixel) {
    for (int parent; (parent = parents[pixel]) != pixel; pixel = parent)
        atomicMin((int *)parents + pixel, parents[parent]);
    return pixel;
}

__device__ void unite(int *parents, int a, int b) {
    while ((a = root_of(parents, a)) != (b = root_of(parents, b))) {
        const int low = min(a, b), high = max(a, b);
        if (atomicCAS(parents + high, high, low) == high)
            return;
    }
}

void remove_speckles(cudaStream_t stream, Shape shape, int *map, int *parents, int *sizes) {
    for_each(stream, shape.pixels(),
             [=] __device__(int pixel) { parents[pixel] = pixel, sizes[pixel] = 0; });
    for (int down = 0; down < 2; down++)
        for_each(stream, shape.pixels(), [=] __device__(int pixel) {
            const int other = shape.moved(pixel, down - 1, -down);
            if (map[pixel] != INVALID && abs(map[pixel] - map[other]) <= SPECKLE_RANGE)
                unite(parents, pixel, other);
        });
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        int *size = sizes + root_of(parents, pixel);
        if (*(volatile int *)size <= SPECKLE_SIZE)
            atomicAdd(size, 1);
    });
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        if (sizes[root_of(parents, pixel)] <= SPECKLE_SIZE)
            map[pixel] = INVALID;
    });
}

__device__ int filled_at(const int *row, int width, int x) {
    int before = x, after = x;
    while (before >= 0 && row[before] == INVALID)
        before--;
    while (after < width && row[after] == INVALID)
        after++;
    if (before == after)
        return row[x];
    int left = before >= 0 ? row[before] : 0;
    const int right = after < width ? row[after] : left, length = after - before;
    if (before < 0 || before * 16 < right)
        left = right;
    return abs(left - right) <= 32 + 2 * length
               ? (left * (after - x) + right * (x - before)) / length
               : min(left, right);
}

void median_pass(cudaStream_t stream, Shape shape, const float *image, const int *measured,
                 int spacing, const int *in, int *out) {
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        int values[9], weights[9], total = 0, median = UNREACHABLE;
        for (int i = 0; i < 9; i++) {
            const int tap = shape.moved(pixel, (i % 3 - 1) * spacing, (i / 3 - 1) * spacing);
            const int likeness = max(32 - (int)fabsf(image[tap] - image[pixel]), 2);
            values[i] = in[tap];
            total += weights[i] = likeness * (measured[tap] == INVALID ? 1 : 3);
        }
        for (int i = 0; i < 9; i++) {
            int at_or_below = 0;
            for (int j = 0; j < 9; j++)
                at_or_below += values[j] <= values[i] ? weights[j] : 0;
            median = min(median, 2 * at_or_below >= total ? values[i] : UNREACHABLE);
        }
        out[pixel] = median;
    });
}
