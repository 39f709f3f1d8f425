/* Semi-global matching on an OpenCL device: census.cl, then sgm_subgroups.cl or sgm_lines.cl. The
 * census entry takes the SGM stage over, since descriptors are made a strip at a time. */
#ifndef STEREO_OPENCL_STAGES_SGM_H
#define STEREO_OPENCL_STAGES_SGM_H

#include "core/path_strips.h"
#include "opencl/pipeline.h"

/* The names are those of the kernels' defines. */
typedef struct sgm_shape {
    int range, padded_range;
    int subgroup; /* 1 where a work-item walks a line alone */
    int span, steps, batch, group;
} sgm_shape;

typedef struct sgm_state {
    sgm_shape shape;
    path_strips strips;
    int pitch;
    kernel census, paths, select;
    cl_mem penalty_table, descriptors, penalties, costs, checkpoints;
    gpu_image target;
} sgm_state;

#endif
