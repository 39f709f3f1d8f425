/* Launches `deliver` of output.cl, where the stage before has not taken the output over. */
#include "opencl/pipeline.h"

enum {
    OUTPUT_ROWS = 4
};

static void build(pipeline *self, void *state) {
    *(kernel *)state = gpu_kernel(self->gpu, self->filters, "deliver", 128);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const gpu_frame *frame = &planes->frame;
    const bool copies_confidence =
        frame->confidence.buffer && frame->confidence.buffer != planes->confidence.buffer;
    const grid items = {self->size.width, divide_up(self->size.height, OUTPUT_ROWS), 1};
    GPU_LAUNCH(self->gpu, *(const kernel *)state, items, MEM_ARG(planes->map.buffer),
               INT_ARG(self->size.width), INT_ARG(self->size.height), IMAGE_ARGS(frame->map),
               INT_ARG(self->plan.views.transposed),
               INT_ARG(self->plan.format == STEREO_OUTPUT_FLOAT), INT_ARG(copies_confidence),
               MEM_ARG(copies_confidence ? planes->confidence.buffer : NULL),
               IMAGE_ARGS(frame->confidence));
}

const gpu_stage GPU_OUTPUT = {sizeof(kernel), build, .enqueue = enqueue};
