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
    int span, steps, batch, group;
} sgm_shape;

sgm_shape sgm_subgroups_shape(const pipeline *self);
sgm_shape sgm_halves_shape(const pipeline *self);
sgm_shape sgm_lines_shape(const pipeline *self);

/* Whether a line fits into one warp, and its sums into local memory. */
bool sgm_halves_suit(const pipeline *self);

#endif
