/* Launches temporal.cl. */
#include "core/history.h"
#include "opencl/pipeline.h"

extern const char cl_source_temporal[];

enum {
    TEMPORAL_ROWS = 8
};

typedef struct temporal_state {
    kernel temporal;
    bool delivers;
} temporal_state;

static void build(pipeline *self, void *state) {
    temporal_state *own = state;
    cl_program program =
        gpu_program(self->gpu, (const char *[]){cl_source_temporal, NULL},
                    "-DTEMPORAL_ROWS=%d -DTEMPORAL_RADIUS=%d -DTEMPORAL_NOISE=%d "
                    "-DTEMPORAL_LIFE=%d -DTEMPORAL_AGREEMENT=%d -DTEMPORAL_SPACING=%d",
                    TEMPORAL_ROWS, TEMPORAL_RADIUS, TEMPORAL_NOISE, TEMPORAL_LIFE,
                    TEMPORAL_AGREEMENT, TEMPORAL_SPACING);
    own->temporal = gpu_kernel(self->gpu, program, "temporal", 128);
    own->delivers = pipeline_fuse(self, STAGE_OUTPUT);
    const uint64_t bytes = history_bytes(self->size.width, self->size.height);
    self->history.earlier = gpu_buffer(self->gpu, bytes);
    self->history.later = gpu_buffer(self->gpu, bytes);
    self->history.is_empty = true;
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const temporal_state *own = state;
    const gpu_history *kept = &self->history;
    const int blocks = divide_up(self->size.height, TEMPORAL_ROWS * TEMPORAL_SPACING);
    const grid items = {self->size.width, (size_t)blocks * TEMPORAL_SPACING, 1};
    GPU_LAUNCH(self->gpu, own->temporal, items, MEM_ARG(planes->map.buffer),
               INT_ARG(self->size.width), INT_ARG(self->size.height), IMAGE_ARGS(planes->left),
               MEM_ARG(kept->earlier), INT_ARG(kept->is_empty), MEM_ARG(kept->later),
               IN_PLACE_OR_DELIVERY_ARGS(self, planes, own->delivers));
}

const gpu_stage GPU_TEMPORAL = {sizeof(temporal_state), build, .enqueue = enqueue};
