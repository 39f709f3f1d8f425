/* The speckle filter, as union-find over horizontal runs.
 *
 * Vectors turn 64 pixels at a time into a word of links, so that scalar code runs only where a run
 * starts or two runs first touch. A stretch of invalid pixels is a run that joins nothing. Loads
 * reach one pixel before the map and 64 beyond it. */
#ifndef STEREO_CPU_KERNELS_SPECKLE_H
#define STEREO_CPU_KERNELS_SPECKLE_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

typedef struct link_word {
    uint64_t linked;  /* both valid, and within the range */
    uint64_t invalid; /* both */
} link_word;

INLINE link_word link_pixels(const int16_t *first, const int16_t *second, int range) {
    link_word word = {0};
    for (int i = 0; i < 64; i += LANES16) {
        const u16v a = flip_sign(load16(first + i)), b = flip_sign(load16(second + i));
        const u16v low = min16(a, b), high = max16(a, b), zero = {0};
        const u16v gap = if_equal16(low, zero, ~zero, high - low);
        word.linked |= (uint64_t)equal_bits16(min16(gap, splat16(range)), gap) << i;
        word.invalid |= (uint64_t)equal_bits16(high, zero) << i;
    }
    return word;
}

/* The bits of the word at x that lie inside the row. */
INLINE uint64_t inside_row(int x, int width) {
    return width - x >= 64 ? UINT64_MAX : ((uint64_t)1 << (width - x)) - 1;
}

static int32_t find_runs(const speckle_runs *runs, int y, int32_t first) {
    const int width = runs->width;
    const int16_t *row = runs->map + (size_t)y * width;
    uint64_t *starts = runs->starts + (size_t)y * runs->row_words;
    int32_t *parent = runs->parents + first;
    int start = 0;
    for (int x = 0; x < width; x += 64) {
        const link_word word = link_pixels(row + x, row + x - 1, runs->range);
        uint64_t bits = ~(word.linked | word.invalid | (x == 0)) & inside_row(x, width);
        for (*starts++ = bits; bits; bits &= bits - 1) {
            const int next = x + __builtin_ctzll(bits);
            *parent++ = start - next;
            start = next;
        }
    }
    *parent++ = start - width;
    runs->first_run[y] = first;
    return (int32_t)(parent - runs->parents);
}

/* Halves the path on its way. */
INLINE int32_t find_root(int32_t *parents, int32_t run) {
    for (int32_t parent; (parent = parents[run]) >= 0;) {
        if (parents[parent] < 0)
            return parent;
        run = parents[run] = parents[parent];
    }
    return run;
}

INLINE void unite(int32_t *parents, int32_t a, int32_t b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    if (a == b)
        return;
    const int32_t larger = parents[a] < parents[b] ? a : b, smaller = a ^ b ^ larger;
    parents[larger] += parents[smaller];
    parents[smaller] = larger;
}

static void join_runs(const speckle_runs *runs, int y) {
    const int width = runs->width;
    const int16_t *row = runs->map + (size_t)y * width;
    const uint64_t *starts = runs->starts + (size_t)y * runs->row_words;
    int32_t run = runs->first_run[y], run_above = runs->first_run[y - 1];
    uint64_t carry = 0;
    for (int x = 0; x < width; x += 64, starts++) {
        const uint64_t here = starts[0], above = starts[-runs->row_words];
        const uint64_t linked =
            link_pixels(row + x, row + x - width, runs->range).linked & inside_row(x, width);
        const uint64_t repeated = (linked << 1 | carry) & ~(here | above);
        for (uint64_t bits = linked & ~repeated; bits; bits &= bits - 1) {
            const uint64_t so_far = bits ^ (bits - 1);
            unite(runs->parents, run + __builtin_popcountll(here & so_far),
                  run_above + __builtin_popcountll(above & so_far));
        }
        carry = linked >> 63;
        run += __builtin_popcountll(here);
        run_above += __builtin_popcountll(above);
    }
}

/* Other threads walk the same trees, so this only reads them. */
INLINE void erase_if_small(const int32_t *parents, int32_t run, int max_size, int16_t *row,
                           span pixels) {
    while (parents[run] >= 0)
        run = parents[run];
    if (-parents[run] <= max_size && row[pixels.begin] != STEREO_FIXED_INVALID)
        for (int x = pixels.begin; x < pixels.end; x++)
            row[x] = STEREO_FIXED_INVALID;
}

static void erase_speckles(const speckle_runs *runs, int y, int max_size) {
    int16_t *row = runs->map + (size_t)y * runs->width;
    const uint64_t *starts = runs->starts + (size_t)y * runs->row_words;
    int32_t run = runs->first_run[y];
    int start = 0;
    for (int word = 0; word < runs->row_words; word++)
        for (uint64_t bits = starts[word]; bits; bits &= bits - 1) {
            const int next = 64 * word + __builtin_ctzll(bits);
            erase_if_small(runs->parents, run++, max_size, row, (span){start, next});
            start = next;
        }
    erase_if_small(runs->parents, run, max_size, row, (span){start, runs->width});
}

#endif
