/* The speckle filter, as union-find over horizontal runs of linked pixels.
 *
 * Vectors turn 64 pixels at a time into a word of bits, so that scalar code runs only where a run
 * starts or two runs first touch. What it finds there is as good as random, so it avoids branches.
 * A run's parent always has a higher number: a new run is a root while it collects
 * those above it, and one pass backwards takes every run to its root.
 *
 * Loads reach one pixel before the map and 64 beyond it. */
#ifndef STEREO_CPU_KERNELS_SPECKLE_H
#define STEREO_CPU_KERNELS_SPECKLE_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    WORD_VECTORS = 64 / LANES16
};

INLINE uint64_t valid_bits(const int16_t *pixels, int room) {
    u16v flipped[WORD_VECTORS];
    for (int i = 0; i < WORD_VECTORS; i++)
        flipped[i] = flip_sign(load16(pixels + i * LANES16));
    const uint64_t inside = room >= 64 ? UINT64_MAX : ((uint64_t)1 << room) - 1;
    return ~bits_below(flipped, splat16(1)) & inside;
}

/* Where two rows differ by `range` at most; arbitrary unless both are valid. */
INLINE uint64_t close_bits(const int16_t *first, const int16_t *second, int range) {
    u16v raised[WORD_VECTORS];
    for (int i = 0; i < WORD_VECTORS; i++)
        raised[i] = load16(first + i * LANES16) - load16(second + i * LANES16) + (uint16_t)range;
    return bits_below(raised, splat16(2 * range + 1));
}

INLINE int32_t parent_or_self(const int32_t *parents, int32_t run) {
    return max_int(parents[run], run);
}

INLINE run_word *words_of_row(const speckle_runs *runs, int y) {
    return runs->words + (size_t)y * runs->row_words;
}

/* Makes each run of row y a region. Numbers them from `first`, and returns the next free number. */
INLINE int32_t find_runs(const speckle_runs *runs, int y, int32_t first) {
    const int width = runs->width, range = runs->range;
    const int16_t *row = runs->map + (size_t)y * width;
    run_word *word = words_of_row(runs, y);
    int32_t *const sizes = runs->parents + first, *next = sizes;
    int32_t pixels = 0; /* valid ones so far */
    uint64_t carry = 0;
    for (int x = 0; x < width; x += 64) {
        const uint64_t valid = valid_bits(row + x, width - x);
        const uint64_t linked = close_bits(row + x, row + x - 1, range) & (valid << 1 | carry);
        *word++ = (run_word){valid, valid & ~linked};
        for (uint64_t bits = valid & ~linked; bits; bits &= bits - 1)
            *next++ = pixels + __builtin_popcountll(valid & (bits - 1) & ~bits);
        pixels += __builtin_popcountll(valid);
        carry = valid >> 63;
    }
    const int count = (int)(next - sizes);
    for (int i = 0; i < count - 1; i++)
        sizes[i] -= sizes[i + 1];
    if (count)
        sizes[count - 1] -= pixels;
    runs->first_run[y] = first;
    return first + count;
}

/* `run` is the newest that has touched any, and so a root. */
INLINE void adopt(int32_t *parents, int32_t run, int32_t above) {
    const int32_t parent = parent_or_self(parents, above);
    int32_t root = parent_or_self(parents, parent);
    while (__builtin_expect(parents[root] >= 0, 0))
        root = parents[root];
    const int32_t size = parents[run] + (parents[root] & -(root != run));
    parents[parent] = parents[root] = run;
    parents[run] = size;
}

/* Adds to a region's size, while other threads do likewise. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes through it */
INLINE void grow_region(int32_t *parents, int32_t run, int32_t size, int max_size) {
    int32_t entry = __atomic_load_n(parents + run, __ATOMIC_RELAXED);
    while (entry >= -max_size)
        if (entry >= 0)
            entry = __atomic_load_n(parents + (run = entry), __ATOMIC_RELAXED);
        else if (__atomic_compare_exchange_n(parents + run, &entry, entry + size, true,
                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return;
}

/* Moves `run` to its root, and returns the root's entry. */
INLINE int32_t shared_root(const int32_t *parents, int32_t *run) {
    for (int32_t entry;; *run = entry)
        if ((entry = __atomic_load_n(parents + *run, __ATOMIC_RELAXED)) < 0)
            return entry;
}

/* Other threads unite the same regions. A region that is too large for a speckle needs no exact
 * size, so it is left alone, and only makes its neighbour large too. */
INLINE void unite_shared(int32_t *parents, int32_t a, int32_t b, int max_size) {
    for (;;) {
        int32_t size_a = shared_root(parents, &a), size_b = shared_root(parents, &b);
        if (a == b)
            return;
        if (min_int(size_a, size_b) < -max_size) {
            grow_region(parents, size_a < size_b ? b : a, -max_size, max_size);
            return;
        }
        int32_t size = a < b ? size_a : size_b;
        if (__atomic_compare_exchange_n(parents + min_int(a, b), &size, max_int(a, b), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            grow_region(parents, max_int(a, b), size, max_size);
            return;
        }
    }
}

/* Unites the regions of row y with those of the row above. */
INLINE void join_runs(const speckle_runs *runs, int y, bool at_seam) {
    const int width = runs->width, range = runs->range;
    const int16_t *row = runs->map + (size_t)y * width;
    const run_word *here = words_of_row(runs, y), *above = words_of_row(runs, y - 1);
    int32_t *const parents = runs->parents;
    int32_t last = runs->first_run[y] - 1, last_above = runs->first_run[y - 1] - 1;
    uint64_t carry = 0;
    for (int x = 0; x < width; x += 64, here++, above++) {
        const uint64_t starts = here->starts, starts_above = above->starts;
        const uint64_t linked =
            close_bits(row + x, row + x - width, range) & here->valid & above->valid;
        const uint64_t repeated = (linked << 1 | carry) & ~(starts | starts_above);
        for (uint64_t bits = linked & ~repeated; bits; bits &= bits - 1) {
            const uint64_t so_far = bits ^ (bits - 1);
            const int32_t run = last + __builtin_popcountll(starts & so_far);
            const int32_t run_above = last_above + __builtin_popcountll(starts_above & so_far);
            if (at_seam)
                unite_shared(parents, run, run_above, runs->max_size);
            else
                adopt(parents, run, run_above);
        }
        carry = linked >> 63;
        last += __builtin_popcountll(starts);
        last_above += __builtin_popcountll(starts_above);
    }
}

/* Points these runs at their roots, which are among them. */
INLINE void flatten(int32_t *parents, int32_t first, int32_t end) {
    for (int32_t run = end - 1; run >= first; run--) {
        int32_t parent = parents[run], next = parents[max_int(parent, run)];
        KEEP_SCALAR(parent);
        KEEP_SCALAR(next);
        parents[run] = max_int(parent, next);
    }
}

static void label_regions(const speckle_runs *runs, span rows) {
    const int32_t first = rows.begin * runs->width; /* a slice has no more runs than pixels */
    int32_t end = find_runs(runs, rows.begin, first);
    for (int y = rows.begin + 1; y < rows.end; y++) {
        end = find_runs(runs, y, end);
        join_runs(runs, y, false);
        flatten(runs->parents, runs->first_run[y], end);
    }
    flatten(runs->parents, first, end);
}

static void join_seam(const speckle_runs *runs, int y) {
    join_runs(runs, y, true);
}

INLINE void drop_bits(int16_t *pixels, uint64_t bits, int room) {
    if (room < 64) {
        for (; bits; bits &= bits - 1)
            pixels[__builtin_ctzll(bits)] = STEREO_FIXED_INVALID;
        return;
    }
#pragma GCC unroll 8
    for (int i = 0; i < 64; i += LANES16)
        store16((uint16_t *)pixels + i,
                flip_sign(flip_sign(load16(pixels + i)) & clear_bits16((uint32_t)(bits >> i))));
}

static void erase_speckles(const speckle_runs *runs, int y) {
    const int width = runs->width, max_size = runs->max_size;
    int16_t *row = runs->map + (size_t)y * width;
    const run_word *word = words_of_row(runs, y);
    const int32_t *parents = runs->parents;
    int32_t run = runs->first_run[y];
    uint64_t carry = 0;
    for (int x = 0; x < width; x += 64, word++) {
        uint64_t small = 0; /* the starts of speckles */
        for (uint64_t bits = word->starts; bits; bits &= bits - 1) {
            int32_t entry = parents[parent_or_self(parents, run++)];
            while (__builtin_expect(entry >= 0, 0)) /* across a seam */
                entry = parents[entry];
            small |= bits & -bits & -(uint64_t)(entry >= -max_size);
        }
        /* A borrow runs from each of them to the next start. */
        const uint64_t erased = small | ((word->starts - (small << 1 | carry)) & ~word->starts);
        drop_bits(row + x, erased & word->valid, width - x);
        carry = erased >> 63;
    }
}

#endif
