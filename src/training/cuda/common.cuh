/* Launches, and the shape of a batch of images. */
#pragma once

#include <stdint.h>

constexpr int WARP = 32, BLOCK = 128;
constexpr unsigned ALL_LANES = ~0u;

__device__ inline int clamp(int value, int low, int high) {
    return min(max(value, low), high);
}

struct Shape {
    int batch, height, width;

    __host__ __device__ int pixels() const {
        return batch * height * width;
    }
    __device__ int x(int pixel) const {
        return pixel % width;
    }
    __device__ int y(int pixel) const {
        return pixel / width % height;
    }
    /* The pixel at that offset, clamped to its image. */
    __device__ int moved(int pixel, int dx, int dy) const {
        return pixel + (clamp(y(pixel) + dy, 0, height - 1) - y(pixel)) * width +
               clamp(x(pixel) + dx, 0, width - 1) - x(pixel);
    }
};

template <class Work> __global__ void run_items(int count, Work work) {
    const int item = blockIdx.x * BLOCK + threadIdx.x;
    if (item < count)
        work(item);
}

template <class Work> __global__ void run_warps(int count, Work work) {
    const int item = blockIdx.x * (BLOCK / WARP) + threadIdx.x / WARP;
    if (item < count)
        work(item, threadIdx.x % WARP);
}

template <class Work> void for_each(cudaStream_t stream, int count, Work work) {
    run_items<<<(count + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(count, work);
}

template <class Work> void for_each_warp(cudaStream_t stream, int count, Work work) {
    run_warps<<<(count * WARP + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(count, work);
}
