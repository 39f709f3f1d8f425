/* Semi-global matching, and the memory that it works in. */
#ifndef STEREO_REFERENCE_SGM_H
#define STEREO_REFERENCE_SGM_H

#include "core/arena.h"
#include "core/path_strips.h"
#include "core/penalties.h"
#include "reference/reference.h"

/* A row of cells holds each pixel's disparities side by side. */
typedef struct sgm_matcher {
    extent size;
    stereo_params params;
    penalty_table penalties;
    path_strips strips;
    uint8_t *gradients;
    uint32_t *left, *right; /* descriptors */
    uint32_t *candidates;   /* one row of `right`, reversed and padded */
    uint8_t *costs;         /* a row of cells */
    uint8_t *down, *up;     /* a row of cells each: the vertical paths at their latest row */
    uint8_t *strip;         /* strips.rows rows of cells: the upward path */
    uint8_t *checkpoints;   /* strips.count - 1 rows of cells: the same, under each strip */
    uint32_t *sums;         /* a row of cells */
} sgm_matcher;

/* Plans its strips so that the arena as a whole stays within `limit`, if that is not 0. */
void reference_sgm_allocate(sgm_matcher *self, extent size, const stereo_params *params,
                            uint64_t limit, arena *memory);

/* Returns false if cancelled. */
bool reference_sgm(const sgm_matcher *self, grey_image left, grey_image right, winners out,
                   progress watcher);

#endif
