/* Launches confidence.cl. */
#include "core/dense.h"
#include "opencl/pipeline.h"

extern const char cl_source_confidence[];

typedef struct confidence_state {
    kernel confidence;
    gpu_image target; /* the frame's, if no stage is left to change it */
} confidence_state;

static void build(pipeline *self, void *state) {
    confidence_state *own = state;
    cl_program program = gpu_program(self->gpu, (const char *[]){cl_source_confidence, NULL},
                                     "-DCONFIDENCE_SPACING=%d -DCONFIDENCE_PAIRS=%d "
                                     "-DCONFIDENCE_TOLERANCE=%d -DSTEREO_CONFIDENCE_MEASURED=%d",
                                     CONFIDENCE_SPACING, CONFIDENCE_PAIRS, CONFIDENCE_TOLERANCE,
                                     STEREO_CONFIDENCE_MEASURED);
    own->confidence = gpu_kernel(self->gpu, program, "confidence", 128);
    if (!pipeline_next_is(self, STAGE_OUTPUT) || self->plan.views.transposed)
        own->target = pipeline_packed_image(self, 1);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const confidence_state *own = state;
    const extent size = self->size;
    planes->confidence = is_the_frames(own->target) ? planes->frame.confidence : own->target;
    GPU_LAUNCH(self->gpu, own->confidence, ((grid){size.width, size.height, 1}),
               MEM_ARG(planes->measured.buffer), MEM_ARG(planes->map.buffer), INT_ARG(size.width),
               INT_ARG(size.height), IMAGE_ARGS(planes->confidence));
}

const gpu_stage GPU_CONFIDENCE = {sizeof(confidence_state), build, .enqueue = enqueue};
