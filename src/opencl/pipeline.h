/* A plan on an OpenCL device: from two images there to the results there.
 *
 * A stage's entry has a build step, which compiles its kernels and makes its buffers, and an
 * enqueue step. Failures stick in the gpu. runtime/gpu.h says what else entries must keep to. */
#ifndef STEREO_OPENCL_PIPELINE_H
#define STEREO_OPENCL_PIPELINE_H

#include "core/arena.h"
#include "core/plan.h"
#include "opencl/runtime/gpu.h"
#include "opencl/variant.h"

/* Rows in a buffer; the stride is in bytes. */
typedef struct gpu_image {
    cl_mem buffer;
    size_t stride;
} gpu_image;

typedef struct gpu_frame {
    gpu_image left, right;
    gpu_image map, confidence; /* the second has no buffer unless the config asks for it */
    gpu_image mask;            /* without a buffer if the frame has none */
} gpu_frame;

/* Where the planes are, as a frame passes from stage to stage. */
typedef struct gpu_planes {
    gpu_frame frame; /* the caller's buffers: its results may be written, but never read */
    gpu_image left, right;
    gpu_image measured, map; /* 16-bit; the same until the holes are filled */
    gpu_image confidence;
} gpu_planes;

/* Both views' clipped gradients, and for SGM their intensities, as prefilter.cl lays them out. */
typedef struct gpu_gradients {
    kernel kernel;
    cl_mem planes;
    int count, cap, left_origin, right_origin;
} gpu_gradients;

/* As `history` in core/history.h. */
typedef struct gpu_history {
    cl_mem earlier, later;
    bool is_empty; /* whatever `earlier` holds */
} gpu_history;

typedef struct pipeline pipeline;

/* `state` starts zeroed. `build_last` takes its buffers out of what all other stages have left;
 * it is optional. So is `suits`, by which a variant's own entry can leave a case to the shared one.
 */
struct gpu_stage {
    size_t state_bytes;
    void (*build)(pipeline *self, void *state);
    void (*enqueue)(const pipeline *self, const void *state, gpu_planes *planes);
    void (*build_last)(pipeline *self, void *state);
    bool (*suits)(const pipeline *self);
};

#define DECLARE_GPU_STAGE(name) extern const gpu_stage GPU_##name;
EACH_STAGE(DECLARE_GPU_STAGE)

/* An entry at work, on one stage of the plan or on several that it has fused. */
typedef struct gpu_step {
    const gpu_stage *entry;
    void *state;
    int first, last;
} gpu_step;

struct pipeline {
    gpu *gpu;
    const variant *variant;
    plan plan;
    extent size;
    const stereo_params *params;
    arena states;
    gpu_step steps[MAX_STAGES];
    int step_count;

    int pitch;          /* pixels from row to row in the gradients and in the filters' buffers */
    cl_program filters; /* the kernels around matching, which every plan needs some of */
    gpu_gradients gradients;
    cl_mem weights, learned; /* the networks' weights and descriptors, with the refiner */
    cl_mem right_best;       /* lr_check.cl; NULL without that check */
    gpu_history history;
};

/* False without host memory. Destroy it either way, and do not move it. The buffers belong to the
 * gpu, until gpu_clear. */
bool pipeline_build(pipeline *self, gpu *target, const variant *kernels, const plan *stages);
void pipeline_destroy(pipeline *self);

void pipeline_enqueue(const pipeline *self, gpu_frame frame);

/* The same, step by step. */
gpu_planes pipeline_begin(gpu_frame frame);
void pipeline_enqueue_step(const pipeline *self, int index, gpu_planes *planes);

/* ---- For the entries' build steps ---- */

/* The plan's stage that is being built. */
const stage *pipeline_stage(const pipeline *self);

bool pipeline_next_is(const pipeline *self, stage_kind kind);

/* Takes the next stage over, if it is of that kind. */
bool pipeline_fuse(pipeline *self, stage_kind kind);

gpu_image pipeline_packed_image(pipeline *self, size_t sample_bytes);

/* Where a kernel leaves the map: a new buffer, or the frame's if it can take the output stage over.
 * It `converts` if it can write floats too. */
gpu_image pipeline_map_target(pipeline *self, bool converts);

/* A target without a stride stands for the frame's buffer. */
static inline bool is_the_frames(gpu_image target) {
    return !target.stride;
}

/* Makes such a target the map, for the stages that follow. */
static inline gpu_image set_measured(gpu_planes *planes, gpu_image target) {
    return planes->measured = planes->map = is_the_frames(target) ? planes->frame.map : target;
}

#define IMAGE_ARGS(image) MEM_ARG((image).buffer), INT_ARG((image).stride)

/* For DELIVERY_ARGUMENTS, in a kernel that changes the map and its confidence where they are,
 * unless it has taken the output stage over. */
#define IN_PLACE_OR_DELIVERY_ARGS(self, planes, delivers)                                          \
    IMAGE_ARGS((delivers) ? (planes)->frame.map : (planes)->map),                                  \
        INT_ARG((delivers) && (self)->plan.views.transposed),                                      \
        INT_ARG((delivers) && (self)->plan.format == STEREO_OUTPUT_FLOAT),                         \
        INT_ARG((delivers) ? (self)->plan.delivers_confidence                                      \
                           : (planes)->confidence.buffer != NULL),                                 \
        MEM_ARG((planes)->confidence.buffer),                                                      \
        IMAGE_ARGS((delivers) ? (planes)->frame.confidence : (planes)->confidence)

#endif
