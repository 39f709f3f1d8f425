/* How each design of the SGM kernels divides a range of disparities among work-items. */
#ifndef STEREO_OPENCL_STAGES_SGM_SHAPE_H
#define STEREO_OPENCL_STAGES_SGM_SHAPE_H

#include "opencl/pipeline.h"

typedef enum sgm_design {
    SGM_BY_SUBGROUPS,
    SGM_BY_HALVES,
    SGM_BY_LINES
} sgm_design;

/* The names are those of the kernels' defines. */
typedef struct sgm_shape {
    sgm_design design;
    int range, padded_range;
    int subgroup; /* the work-items that walk a line together */
    int columns;  /* that they take at once */
    int span, batch, group;
} sgm_shape;

enum {
    PATH_DOWN,
    PATH_UP
};

/* A strip's buffer of costs, in rows of padded_range bytes a pixel. */
typedef struct sgm_cost_rows {
    int count;
    int entry[2], exit[2]; /* where each vertical path comes from, and is left */
} sgm_cost_rows;

sgm_shape sgm_subgroups_shape(const pipeline *self);
sgm_shape sgm_halves_shape(const pipeline *self);
sgm_shape sgm_lines_shape(const pipeline *self);

/* A strip's rows are a multiple of this. */
int sgm_row_multiple(sgm_shape shape);

sgm_cost_rows sgm_cost_rows_for(sgm_shape shape, int rows);

/* Whether a line fits into one warp, and its sums into local memory. */
bool sgm_halves_suit(const pipeline *self);

#endif
