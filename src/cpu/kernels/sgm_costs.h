/* A pixel's Hamming distances, as striped cells.
 *
 * A vector's lanes are every n-th candidate, and those lie side by side in one stripe. What a
 * tile's row needs of the descriptors is first copied, in planes of PLANE_BITS bits. There each
 * plane has a constant offset, and few loads straddle two cache lines. */
#ifndef STEREO_CPU_KERNELS_SGM_COSTS_H
#define STEREO_CPU_KERNELS_SGM_COSTS_H

#include "cpu/kernels/stripes.h"

enum {
    PLANES = CENSUS_BITS / PLANE_BITS,
    PLANES_PER_BYTE = 8 / PLANE_BITS,
    BLOCK_VECTORS = 4 /* whose sums leave AVX2 enough registers for a path */
};

_Static_assert(SGM_TILE_WIDTH + LANES8 <= STRIPE_ROOM, "a lone stripe must fit");

/* Where the pixels of a tile's row find their costs. */
typedef struct row_descriptors {
    uint8_t patterns[PLANES][SGM_TILE_WIDTH]; /* of the left view, for key_for_pattern */
} row_descriptors;

/* Copies at least `length` entries of each plane of bytes, and shifts them left by `shift`. */
INLINE void split_planes(const uint8_t *from, size_t stride, int length, int shift, uint8_t *to,
                         size_t to_stride) {
    for (int i = 0; i < length; i += LANES8)
        for (int byte = 0; byte < CENSUS_BYTES; byte++) {
            const u16v loaded = load16(from + byte * stride + i);
            for (int part = 0; part < PLANES_PER_BYTE; part++) {
                const u8v bits = (u8v)(loaded >> part * PLANE_BITS) & ((1 << PLANE_BITS) - 1);
                store8(to + (byte * PLANES_PER_BYTE + part) * to_stride + i,
                       (u8v)((u16v)bits << shift));
            }
        }
}

/* The first of a stripe's entries that the tile needs. */
INLINE const uint8_t *stripe_for(const sgm_job *job, const sgm_tile *tile, int y, int stripe,
                                 int vectors) {
    census_planes planes = job->candidates;
    planes.stripes = vectors; /* which it is, but this may be a constant */
    return planes_of_row(planes, y) +
           place_in_plane(planes, job->size.width - tile->horizontal.pixels.end + stripe);
}

INLINE int entries_per_stripe(int vectors) {
    return divide_up(SGM_TILE_WIDTH - 1, vectors) + LANES8;
}

INLINE void copy_descriptors(const sgm_job *job, const sgm_tile *tile, int y, row_descriptors *own,
                             int vectors) {
    split_planes(planes_of_row(job->left, y) + tile->horizontal.pixels.begin, job->left.stride,
                 SGM_TILE_WIDTH, 8 - PLANE_BITS, own->patterns[0], SGM_TILE_WIDTH);
    for (int v = 0; v < vectors; v++)
        split_planes(stripe_for(job, tile, y, v, vectors), job->candidates.stride,
                     entries_per_stripe(vectors), 0,
                     tile->room.candidates + v * PLANES * STRIPE_ROOM, STRIPE_ROOM);
}

INLINE void prefetch_planes(const uint8_t *first, size_t stride, int length) {
    for (int byte = 0; byte < CENSUS_BYTES; byte++)
        prefetch_bytes(first + byte * stride, length);
}

INLINE void prefetch_descriptors(const sgm_job *job, const sgm_tile *tile, int y, int vectors) {
    prefetch_planes(planes_of_row(job->left, y) + tile->horizontal.pixels.begin, job->left.stride,
                    SGM_TILE_WIDTH);
    for (int v = 0; v < vectors; v++)
        prefetch_planes(stripe_for(job, tile, y, v, vectors), job->candidates.stride,
                        round_up(entries_per_stripe(vectors), LANES8));
}

/* `entries` starts at the first candidate of the row's pixel x. A last block that is not whole
 * repeats its last vector. */
INLINE void compute_costs(const row_descriptors *own, ptrdiff_t x, const uint8_t *const *entries,
                          u8v *costs, int vectors) {
#pragma GCC unroll 2
    for (int first = 0; first < vectors; first += BLOCK_VECTORS) {
        u8v sums[BLOCK_VECTORS];
#pragma GCC unroll 8
        for (int plane = 0; plane < PLANES; plane++) {
            const u8v key = key_for_pattern(own->patterns[plane][x]);
            EACH_VECTOR (i, BLOCK_VECTORS) {
                const uint8_t *entry = entries[min_int(first + i, vectors - 1)];
                const u8v bits = differing_bits(key, load8(entry + plane * STRIPE_ROOM));
                sums[i] = plane ? in_register(sums[i] + bits) : bits;
            }
        }
        EACH_VECTOR (i, BLOCK_VECTORS)
            costs[min_int(first + i, vectors - 1)] = sums[i];
    }
}

#endif
