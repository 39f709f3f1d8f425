/* The kernels that the table of variants chooses among, beside the entries that all share. */
#ifndef STEREO_OPENCL_STAGES_DESIGNS_H
#define STEREO_OPENCL_STAGES_DESIGNS_H

#include "opencl/pipeline.h"

extern const speckle_design SPECKLE_TILED, SPECKLE_VECTOR;
extern const gpu_stage SAD_VECTOR, SAD_HALVES, SGM_LINES, SGM_HALVES;

enum {
    SAD_HALVES_MARGIN = 48 /* a run, the largest window's radius, and room for alignment */
};

#endif
