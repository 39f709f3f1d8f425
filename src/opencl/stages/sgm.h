/* Semi-global matching on an OpenCL device: descriptors, and then the paths. The
 * census entry takes the SGM stage over, since descriptors are made a strip at a time.
 * After the learned descriptor, the SGM entry is the same, and census.cl only copies them. */
#ifndef STEREO_OPENCL_STAGES_SGM_H
#define STEREO_OPENCL_STAGES_SGM_H

#include "opencl/stages/sgm_shape.h"

typedef struct sgm_state {
    sgm_shape shape;
    int pitch, strip_rows, strip_count;
    kernel census, paths, columns, select; /* `columns` only by subgroups */
    cl_mem penalty_table, descriptors, penalties, costs, checkpoints;
    gpu_image target;
} sgm_state;

#endif
