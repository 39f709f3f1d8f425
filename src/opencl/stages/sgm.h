/* Semi-global matching on an OpenCL device: census.cl, then sgm_teams.cl or sgm_lines.cl. */
#ifndef STEREO_OPENCL_STAGES_SGM_H
#define STEREO_OPENCL_STAGES_SGM_H

#include "core/path_strips.h"
#include "opencl/stages/stages.h"

/* The names are those of the kernels' defines. */
typedef struct sgm_shape {
    int range, reach;
    int team; /* 1 where a work-item walks a line alone */
    int span, steps, batch, group;
} sgm_shape;

typedef struct sgm_stage {
    sgm_shape shape;
    path_strips strips;
    int pitch;
    kernel census, paths, select;
    cl_mem penalty_table, descriptors, penalties, costs, checkpoints;
} sgm_stage;

/* Takes what memory is left. */
void sgm_build(sgm_stage *self, const workspace *work);
void sgm_enqueue(const sgm_stage *self, const workspace *work, const prefilter_stage *gradients,
                 gpu_image left, gpu_image right, gpu_image map);

#endif
