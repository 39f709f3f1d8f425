/* Launches min_confidence.cl. */
#include "opencl/pipeline.h"

extern const char cl_source_min_confidence[];

static void build(pipeline *self, void *state) {
    cl_program program =
        gpu_program(self->gpu, (const char *[]){cl_source_min_confidence, NULL}, "%s", "");
    *(kernel *)state = gpu_kernel(self->gpu, program, "min_confidence", 128);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    GPU_LAUNCH(self->gpu, *(const kernel *)state, ((grid){self->size.width, self->size.height, 1}),
               MEM_ARG(planes->map.buffer), MEM_ARG(planes->confidence.buffer),
               INT_ARG(self->size.width), INT_ARG(self->params->min_confidence));
}

const gpu_stage GPU_MIN_CONFIDENCE = {sizeof(kernel), build, .enqueue = enqueue};
