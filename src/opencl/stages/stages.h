/* The stages of matching on an OpenCL device. Each has a build step, which compiles it and makes
 * its buffers, and an enqueue step. Failures stick in the gpu. */
#ifndef STEREO_OPENCL_STAGES_STAGES_H
#define STEREO_OPENCL_STAGES_STAGES_H

#include "opencl/runtime/gpu.h"

/* Rows in a buffer; the stride is in bytes. */
typedef struct gpu_image {
    cl_mem buffer;
    size_t stride;
} gpu_image;

typedef struct gpu_results {
    gpu_image map, confidence; /* the second has no buffer unless the config asks for it */
} gpu_results;

/* What the stages share. */
typedef struct workspace {
    gpu *gpu;
    stereo_params params;
    int width, height;
    int pitch;          /* pixels from row to row in every working buffer */
    cl_program filters; /* the kernels that take their parameters at run time */
    cl_mem map;         /* 16-bit disparities */
    cl_mem claims;      /* lr_check.cl; NULL without that check */
} workspace;

/* For SELECTION_ARGUMENTS in select.cl. */
#define SELECTION_ARGS(work, map)                                                                  \
    INT_ARG((work)->width), INT_ARG((work)->params.min_disparity),                                 \
        INT_ARG((work)->params.disparities), INT_ARG((work)->params.uniqueness),                   \
        MEM_ARG((map).buffer), INT_ARG((map).stride / sizeof(cl_short)), MEM_ARG((work)->claims),  \
        INT_ARG((work)->pitch)

/* ---- prefilter.cl ---- */

typedef struct prefilter_stage {
    kernel kernel;
    cl_mem planes;
    int cap, left_origin, right_origin;
} prefilter_stage;

void prefilter_build(prefilter_stage *self, const workspace *work);
void prefilter_enqueue(const prefilter_stage *self, const workspace *work, gpu_image left,
                       gpu_image right);

/* ---- ribbons.cl and sad_vector.cl, for barrier-free variants ---- */

typedef struct sad_vector_stage {
    kernel make_ribbons, match;
    cl_mem ribbons;
    int run, margin, ribbon_count;
} sad_vector_stage;

void sad_vector_build(sad_vector_stage *self, const workspace *work);
void sad_vector_enqueue(const sad_vector_stage *self, const workspace *work,
                        const prefilter_stage *input, gpu_image map);

/* ---- sad_tiled.cl ---- */

typedef struct sad_stage {
    kernel kernel;
    int tile_width, tile_height;
} sad_stage;

void sad_build(sad_stage *self, const workspace *work);
void sad_enqueue(const sad_stage *self, const workspace *work, const prefilter_stage *input,
                 gpu_image map);

/* ---- speckle.cl, after speckle_tiled.cl or speckle_vector.cl; includes the left-right check ----
 */

typedef struct speckle_tile {
    int width, height;
} speckle_tile;

typedef struct speckle_stage {
    kernel tiles, borders, sizes;
    cl_mem labels, node_parent, node_size;
} speckle_stage;

speckle_tile speckle_tile_for(const gpu *target);
void speckle_build(speckle_stage *self, const workspace *work);
void speckle_enqueue(const speckle_stage *self, const workspace *work);

#endif
