/* What the kernels of semi-global matching are given.
 *
 * A cell is one pixel at one disparity, and takes a byte. A pixel's cells fill whole vectors, and
 * are striped: of n vectors, lane l of vector v holds the disparity of index l * n + v. So a cell's
 * neighbours are in the same lane of the vectors before and after, and only the first and the last
 * vector need their lanes shifted. */
#ifndef STEREO_CPU_SGM_H
#define STEREO_CPU_SGM_H

#include "core/census.h"
#include "core/planes.h"
#include "cpu/pool.h"

enum {
    CENSUS_BYTES = CENSUS_BITS / 8,
    CENSUS_ROWS = 2 * CENSUS_RADIUS_Y + 1,
    BEYOND_RANGE = 128, /* more than any path cost */
    SGM_TILE_WIDTH = 64,
    SGM_BATCH = 16, /* the most pixels whose minima are folded together */
    /* Holds what a tile's row needs of a stripe of candidates: up to its width, and a vector. */
    STRIPE_ROOM = 128
};

_Static_assert(CENSUS_BITS + STEREO_MAX_PENALTY < BEYOND_RANGE, "path costs must fit in 7 bits");

/* The rows around a pixel's, which go on for CENSUS_RADIUS_X before and a vector more after. */
typedef struct census_window {
    const uint8_t *intensity[CENSUS_ROWS];
    const uint8_t *gradient[CENSUS_ROWS]; /* raised by CENSUS_GRADIENT_CAP */
} census_window;

/* Descriptors, cut into planes of a byte a pixel: [row][CENSUS_BYTES][stride]. A plane's entries
 * are dealt out in turn to its stripes. STRIPE_ROOM bytes may be read from any entry on. */
typedef struct census_planes {
    uint8_t *bytes;
    size_t stride;
    int stripes, stripe_length;
} census_planes;

static inline uint8_t *planes_of_row(census_planes planes, int y) {
    return planes.bytes + (size_t)y * CENSUS_BYTES * planes.stride;
}

static inline unsigned place_in_plane(census_planes planes, unsigned entry) {
    return entry % planes.stripes * planes.stripe_length + entry / planes.stripes;
}

/* Each in all four bytes: on x86, spreading a word over a vector is only a load. */
typedef struct spread_penalty {
    uint32_t p1, p2;
} spread_penalty;

typedef struct sgm_job {
    extent size;
    const stereo_params *params;
    grey_image image; /* the left view */
    census_planes left;
    /* The right view, mirrored and clamped, with a stripe for each of a pixel's vectors: entry
     * width - 1 - x + i is the partner of column x at the disparity of index i. */
    census_planes candidates;
    int vectors, cells; /* of a pixel */
    int tile_pitch;     /* the pixels that a tile's row has room for: whole batches */
    winners out;
    spread_penalty penalties[UINT8_MAX + 1];      /* by the step in intensity */
    uint16_t index_of[STEREO_MAX_DISPARITIES];    /* by cell */
    uint16_t cell_of[STEREO_MAX_DISPARITIES + 2]; /* by index + 1; the ends are repeated */
    uint8_t padding[STEREO_MAX_DISPARITIES];      /* by cell: 0, or BEYOND_RANGE */
} sgm_job;

/* The horizontal or the vertical paths through a tile. */
typedef struct tile_paths {
    span pixels; /* the columns or rows that they cross */
    int inwards; /* +1 or -1: the way to the image's centre */
    /* Each direction's front: the aligned cells of the row or column that it has reached. */
    void *inward, *outward;
} tile_paths;

/* A thread's memory, aligned. */
typedef struct sgm_room {
    uint8_t *candidates;     /* those of a tile's row: [stripe][plane][STRIPE_ROOM] */
    const uint8_t **entries; /* where each of those is in its first plane */
    void *kept;              /* [row][tile_pitch][2][cell]: the costs, and the inward paths' sum */
    void *excluded;          /* [tile_pitch][cell]: all ones if the disparity does not compete */
    void *totals;            /* [tile_pitch][cell]: the sum of the four paths, at most 255 */
} sgm_room;

typedef struct sgm_tile {
    tile_paths horizontal, vertical;
    sgm_room room;
} sgm_tile;

#endif
