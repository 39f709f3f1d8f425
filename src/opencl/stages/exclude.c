/* Launches `exclude` of screen.cl. */
#include "opencl/stages/screen.h"

static void build(pipeline *self, void *state) {
    *(kernel *)state = gpu_kernel(self->gpu, self->filters, "exclude", 128);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const gpu_screen by = screen_of(self, planes);
    if (!by.mask)
        return;
    GPU_LAUNCH(self->gpu, *(const kernel *)state, ((grid){self->size.width, self->size.height, 1}),
               MEM_ARG(planes->map.buffer), MEM_ARG(planes->confidence.buffer),
               INT_ARG(planes->confidence.buffer != NULL), INT_ARG(self->size.width),
               SCREEN_ARGS(by));
}

const gpu_stage GPU_EXCLUDE = {sizeof(kernel), build, .enqueue = enqueue};
