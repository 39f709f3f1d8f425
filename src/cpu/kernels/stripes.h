/* Loops over the vectors of a pixel's cells, which cpu/sgm.h lays out. */
#ifndef STEREO_CPU_KERNELS_STRIPES_H
#define STEREO_CPU_KERNELS_STRIPES_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    MAX_VECTORS = STEREO_MAX_DISPARITIES / LANES8
};

/* Calls a function whose last argument is the number of vectors. Where that is a constant, a
 * pixel's cells stay in registers. */
#define WITH_VECTORS(vectors, function, ...)                                                       \
    ((vectors) == 1   ? function(__VA_ARGS__, 1)                                                   \
     : (vectors) == 2 ? function(__VA_ARGS__, 2)                                                   \
     : (vectors) == 3 ? function(__VA_ARGS__, 3)                                                   \
     : (vectors) == 4 ? function(__VA_ARGS__, 4)                                                   \
     : (vectors) == 5 ? function(__VA_ARGS__, 5)                                                   \
     : (vectors) == 6 ? function(__VA_ARGS__, 6)                                                   \
     : (vectors) == 7 ? function(__VA_ARGS__, 7)                                                   \
     : (vectors) == 8 ? function(__VA_ARGS__, 8)                                                   \
                      : function(__VA_ARGS__, (vectors)))

/* Each lane's lowest. It pairs vectors that are two apart, since a path's step needs those minima
 * too, and the compiler shares them. */
INLINE u8v lowest_lanes(const u8v *cells, int vectors) {
    u8v lowest = splat8(UINT8_MAX);
    EACH_VECTOR (v, vectors)
        if (v % 4 < 2) {
            const u8v pair = v + 2 < vectors ? min8(cells[v], cells[v + 2]) : cells[v];
            lowest = v ? min8(lowest, pair) : pair;
        }
    return lowest;
}

INLINE int length_of(span pixels) {
    return pixels.end - pixels.begin;
}

#endif
