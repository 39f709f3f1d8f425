/* Semi-global matching on an OpenCL device: descriptors, and then the paths. The
 * census entry takes the SGM stage over, since descriptors are made a strip at a time.
 * After the learned descriptor, the SGM entry is the same, and census.cl only copies them. */
#ifndef STEREO_OPENCL_STAGES_SGM_H
#define STEREO_OPENCL_STAGES_SGM_H

#include "core/path_strips.h"
#include "opencl/stages/sgm_shape.h"

typedef struct sgm_state {
    sgm_shape shape;
    path_strips strips;
    int pitch;
    const char *census_source;
    kernel census, paths, select;
    cl_mem penalty_table, descriptors, penalties, costs, checkpoints;
    gpu_gradients intensities; /* for census_packed.cl */
    gpu_image target;
} sgm_state;

#endif
