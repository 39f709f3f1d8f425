/* Launches fill.cl and median.cl, which come together and so share a program. */
#include "core/dense.h"
#include "opencl/pipeline.h"

extern const char cl_source_fill[], cl_source_median[];

static kernel kernel_named(pipeline *self, const char *name, int group) {
    cl_program program = gpu_program(
        self->gpu, (const char *[]){cl_source_fill, cl_source_median, NULL},
        "-DFILL_STEP=%d -DFILL_SLOPE=%d -DMEDIAN_LIKENESS=%d -DMEDIAN_LEAST_LIKENESS=%d "
        "-DMEDIAN_MEASURED_FACTOR=%d",
        FILL_STEP, FILL_SLOPE, MEDIAN_LIKENESS, MEDIAN_LEAST_LIKENESS, MEDIAN_MEASURED_FACTOR);
    return gpu_kernel(self->gpu, program, name, group);
}

typedef struct fill_state {
    kernel mark_valid, fill;
    int row_words;
    cl_mem valid;
    gpu_image filled;
} fill_state;

static void build_fill(pipeline *self, void *state) {
    const int row_words = divide_up(self->size.width, 32);
    *(fill_state *)state = (fill_state){
        .mark_valid = kernel_named(self, "mark_valid", 32),
        .fill = kernel_named(self, "fill", 128),
        .row_words = row_words,
        .valid = gpu_buffer(self->gpu, sizeof(cl_uint) * row_words * self->size.height),
        .filled = pipeline_packed_image(self, sizeof(cl_short))};
}

static void enqueue_fill(const pipeline *self, const void *state, gpu_planes *planes) {
    const fill_state *own = state;
    const int width = self->size.width, height = self->size.height;
    GPU_LAUNCH(self->gpu, own->mark_valid, ((grid){own->row_words, height, 1}),
               MEM_ARG(planes->measured.buffer), INT_ARG(width), INT_ARG(own->row_words),
               MEM_ARG(own->valid));
    GPU_LAUNCH(self->gpu, own->fill, ((grid){width, height, 1}), MEM_ARG(planes->measured.buffer),
               INT_ARG(width), INT_ARG(own->row_words), MEM_ARG(own->valid),
               INT_ARG(self->params->min_disparity * STEREO_FIXED_SCALE),
               MEM_ARG(own->filled.buffer));
    planes->map = own->filled;
}

const gpu_stage GPU_FILL = {sizeof(fill_state), build_fill, .enqueue = enqueue_fill};

typedef struct median_state {
    kernel median;
    gpu_image spare; /* the passes go to and fro between this and the map */
} median_state;

static void build_median(pipeline *self, void *state) {
    *(median_state *)state = (median_state){kernel_named(self, "median", 128),
                                            pipeline_packed_image(self, sizeof(cl_short))};
}

static void enqueue_median(const pipeline *self, const void *state, gpu_planes *planes) {
    const median_state *own = state;
    const int width = self->size.width, height = self->size.height;
    gpu_image out = own->spare;
    for (int spacing = MEDIAN_FIRST_SPACING; spacing; spacing /= 2) {
        const gpu_image in = planes->map;
        GPU_LAUNCH(self->gpu, own->median, ((grid){width, height, 1}), IMAGE_ARGS(planes->left),
                   MEM_ARG(planes->measured.buffer), MEM_ARG(in.buffer), INT_ARG(width),
                   INT_ARG(height), INT_ARG(spacing), MEM_ARG(out.buffer));
        planes->map = out;
        out = in;
    }
}

const gpu_stage GPU_MEDIAN = {sizeof(median_state), build_median, .enqueue = enqueue_median};
