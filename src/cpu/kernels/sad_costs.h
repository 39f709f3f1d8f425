/* The window costs of a tile of block matching.
 *
 * A tile keeps one row of costs as it slides down the image: [column][even, odd][pair], where pair
 * p is disparities 2p and 2p + 1. Lanes are disparities, a byte each until they are summed; the
 * right view is mirrored, so that a rising disparity reads forwards.
 *
 * Moving down a row changes a column of pixels by the distance that enters less the one that
 * leaves. A window's change is the sum of its columns', which runs along the row in registers, a
 * group of disparities at a time. A ring holds the columns' changes until they leave the sum.
 *
 * A disparity that does not compete starts above every true cost, so nothing tests for edges. */
#ifndef STEREO_CPU_KERNELS_SAD_COSTS_H
#define STEREO_CPU_KERNELS_SAD_COSTS_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    GROUP_PAIRS = SAD_GROUP / 2,
    GROUP_VECTORS = SAD_GROUP / LANES8,
    KEY_INDEX_BITS = 11 /* a wide cost is kept as a key: cost << KEY_INDEX_BITS | index */
};

/* For the even and the odd disparities of a vector of bytes. */
typedef struct cost_change {
    i16v even, odd;
} cost_change;

/* What a group carries from batch to batch. sad_group_bytes knows its size. */
typedef struct sad_group {
    cost_change change[GROUP_VECTORS];
    u16v pair_costs[SAD_BATCH][GROUP_VECTORS]; /* the lower of each pair's two */
    u8v ring[];                                /* [window][ring_vectors] */
} sad_group;

typedef struct sad_tile_state {
    const stereo_params *params;
    span range; /* the indices of the disparities that compete in some column */
    int pairs;  /* in that range, rounded up to vectors */
    int groups;
    char *group_memory;
    size_t group_bytes;
    void *costs;
} sad_tile_state;

/* At one column. `right` points at its partner at the first disparity. */
typedef struct sad_row {
    const uint8_t *left, *right;
} sad_row;

typedef struct sad_rows {
    sad_row entering, leaving;
} sad_rows;

INLINE sad_group *group_at(const sad_tile_state *tile, int index) {
    return (sad_group *)(tile->group_memory + index * tile->group_bytes);
}

INLINE int ring_vectors(sad_precision precision) {
    return precision == SAD_BYTE_CHANGES ? GROUP_VECTORS : 2 * GROUP_VECTORS;
}

/* The highest cost of a disparity that competes. */
INLINE uint16_t cost_ceiling(sad_precision precision) {
    return precision == SAD_16_BITS ? UINT16_MAX - 1 : INT16_MAX;
}

INLINE sad_rows rows_at(sad_rows rows, ptrdiff_t column, int disparity) {
    return (sad_rows){{rows.entering.left + column, rows.entering.right - column + disparity},
                      {rows.leaving.left + column, rows.leaving.right - column + disparity}};
}

/* Adds a column's change to a window's, and takes away that of the column in its place in the ring.
 * The first columns of a row replace none. */
INLINE void add_column(cost_change *window, u8v entering_left, u8v leaving_left, sad_rows rows,
                       int v, u8v *slot, bool replaces, sad_precision precision) {
    const u8v entering_right = load8(rows.entering.right + v * LANES8);
    const u8v leaving_right = load8(rows.leaving.right + v * LANES8);
    if (precision == SAD_BYTE_CHANGES) {
        const u8v change = small_distance8(entering_left, entering_right) -
                           small_distance8(leaving_left, leaving_right);
        const u8v step = replaces ? change - slot[v] : change;
        slot[v] = change;
        window->even += signed_even_bytes(step);
        window->odd += signed_odd_bytes(step);
        return;
    }
    const u8v entering = distance8(entering_left, entering_right);
    const u8v leaving = distance8(leaving_left, leaving_right);
    const u16v even = even_bytes(entering) - even_bytes(leaving);
    const u16v odd = odd_bytes(entering) - odd_bytes(leaving);
    window->even += (i16v)(replaces ? even - (u16v)slot[2 * v] : even);
    window->odd += (i16v)(replaces ? odd - (u16v)slot[2 * v + 1] : odd);
    slot[2 * v] = (u8v)even;
    slot[2 * v + 1] = (u8v)odd;
}

/* Sums all but the last column of a row's first window. `rows` points at the first of them. */
INLINE void start_group(sad_group *group, int window, sad_rows rows, sad_precision precision,
                        int vectors) {
    cost_change change[GROUP_VECTORS] = {0};
    u8v *slot = group->ring;
    for (int v = 0; v < ring_vectors(precision); v++)
        *slot++ = (u8v){0};
    for (int i = 1; i < window; i++, slot += ring_vectors(precision), rows = rows_at(rows, 1, 0)) {
        const u8v entering = splat8(*rows.entering.left), leaving = splat8(*rows.leaving.left);
        EACH_VECTOR (v, vectors)
            add_column(&change[v], entering, leaving, rows, v, slot, false, precision);
    }
    EACH_VECTOR (v, vectors)
        group->change[v] = change[v];
}

INLINE u16v add_to_costs(u16v *costs, i16v change, sad_precision precision) {
    /* With no bit to spare, a disparity that does not compete must stay at the very top. */
    const u16v stays = precision == SAD_16_BITS ? (u16v)(*costs == UINT16_MAX) : (u16v){0};
    return *costs = (*costs + (u16v)change) | stays;
}

/* Returns the lowest cost of each lane. Stores to one cache line follow each other, since only such
 * can go two at a time. */
INLINE u16v add_to_column(u16v *even, u16v *odd, int vectors, const cost_change *change,
                          u16v *pair_costs, sad_precision precision) {
    u16v lower[GROUP_VECTORS], lowest = {0};
    EACH_VECTOR (v, vectors)
        lower[v] = add_to_costs(even + v, change[v].even, precision);
    EACH_VECTOR (v, vectors)
        lower[v] = min16(lower[v], add_to_costs(odd + v, change[v].odd, precision));
    EACH_VECTOR (v, vectors) {
        pair_costs[v] = lower[v];
        lowest = v ? min16(lowest, lower[v]) : lower[v];
    }
    return lowest;
}

INLINE void add_to_keys(u32v *keys, i16v change) {
    typedef int32_t whole __attribute__((vector_size(2 * VECTOR_BYTES)));
    const whole widened = __builtin_convertvector(change, whole);
    u32v halves[2];
    memcpy(halves, &widened, sizeof halves);
    for (int i = 0; i < 2; i++)
        keys[i] += halves[i] << KEY_INDEX_BITS;
}

/* Moves a group's windows down a row, for a batch of the tile's columns. `rows` points at the
 * first window's last column. Unless costs are wide, lowers each lane of `lowest` to its lowest. */
INLINE void slide_group(const sad_tile_state *tile, int index, span columns, sad_rows rows,
                        sad_precision precision, u16v *lowest, int vectors) {
    sad_group *group = group_at(tile, index);
    const size_t cost_bytes = precision == SAD_32_BITS ? 4 : 2;
    const size_t column_bytes = 2 * cost_bytes * tile->pairs;
    char *even =
        (char *)tile->costs + columns.begin * column_bytes + index * GROUP_PAIRS * cost_bytes;
    char *odd = even + column_bytes / 2;
    const ptrdiff_t window = tile->params->window, slot_vectors = ring_vectors(precision);
    const u8v *last_slot = group->ring + (window - 1) * slot_vectors;
    u8v *slot = group->ring + columns.begin % (int)window * slot_vectors;
    cost_change change[GROUP_VECTORS];
    EACH_VECTOR (v, vectors)
        change[v] = group->change[v];

    ROLLED_FOR (pixel, columns.end - columns.begin) {
        const u8v entering = splat8(*rows.entering.left), leaving = splat8(*rows.leaving.left);
        EACH_VECTOR (v, vectors)
            add_column(&change[v], entering, leaving, rows, v, slot, true, precision);
        if (precision == SAD_32_BITS) {
            EACH_VECTOR (v, vectors) {
                add_to_keys((u32v *)even + 2 * v, change[v].even);
                add_to_keys((u32v *)odd + 2 * v, change[v].odd);
            }
        } else {
            const u16v least = add_to_column((u16v *)even, (u16v *)odd, vectors, change,
                                             group->pair_costs[pixel], precision);
            lowest[pixel] = index ? min16(lowest[pixel], least) : least;
        }
        rows = rows_at(rows, 1, 0);
        even += column_bytes;
        odd += column_bytes;
        slot = slot == last_slot ? group->ring : slot + slot_vectors;
    }
    EACH_VECTOR (v, vectors)
        group->change[v] = change[v];
}

#endif
