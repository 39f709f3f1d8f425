/* Cuts semi-global matching into strips of rows whose path costs fit in memory.
 *
 * Strips are matched from the top, so the downward paths just carry on from the strip before. The
 * upward paths come from strips that are not matched yet: a first sweep from the bottom runs only
 * them, and leaves a checkpoint, one row of their costs, under every strip but the last. */
#ifndef STEREO_CORE_PATH_STRIPS_H
#define STEREO_CORE_PATH_STRIPS_H

#include <stdint.h>

typedef struct path_demand {
    int height;
    int max_rows;              /* of a strip, for reasons other than the budget */
    uint64_t row_bytes;        /* for each row of a strip */
    uint64_t checkpoint_bytes; /* for each strip but one */
} path_demand;

typedef struct path_strips {
    int rows; /* of every strip but the last, which may have fewer */
    int count;
    uint64_t bytes;
} path_strips;

/* The fewest strips within the budget. If none fits, the plan that takes least: compare `bytes`. */
path_strips plan_path_strips(path_demand demand, uint64_t budget);

#endif
