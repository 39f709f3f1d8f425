#include "opencl/stages/dense.h"

#include "core/dense.h"
#include "opencl/runtime/sources.h"

static bool is_active(const dense_stages *self) {
    return self->fills || self->rates;
}

static int words_in_row(const dense_stages *self) {
    return divide_up(self->width, 32);
}

static cl_program build_program(gpu *target) {
    const char *const sources[] = {cl_source_fill, cl_source_median, cl_source_confidence, NULL};
    return gpu_program(
        target, sources,
        "-DFILL_STEP=%d -DFILL_SLOPE=%d -DMEDIAN_LIKENESS=%d -DMEDIAN_LEAST_LIKENESS=%d "
        "-DMEDIAN_MEASURED_FACTOR=%d -DCONFIDENCE_SPACING=%d -DCONFIDENCE_PAIRS=%d "
        "-DCONFIDENCE_TOLERANCE=%d -DSTEREO_CONFIDENCE_MEASURED=%d",
        FILL_STEP, FILL_SLOPE, MEDIAN_LIKENESS, MEDIAN_LEAST_LIKENESS, MEDIAN_MEASURED_FACTOR,
        CONFIDENCE_SPACING, CONFIDENCE_PAIRS, CONFIDENCE_TOLERANCE, STEREO_CONFIDENCE_MEASURED);
}

stereo_config dense_build(dense_stages *self, gpu *target, const stereo_config *config,
                          const stereo_params *params) {
    *self = (dense_stages){.width = config->width,
                           .height = config->height,
                           .farthest = params->min_disparity * STEREO_FIXED_SCALE,
                           .fills = params->fill,
                           .rates = config->confidence,
                           .format = config->output};
    if (!is_active(self))
        return *config;
    cl_program program = build_program(target);
    const uint64_t map_bytes = sizeof(cl_short) * (uint64_t)self->width * self->height;
    self->measured = gpu_buffer(target, map_bytes);
    self->deliver = gpu_kernel(target, program, "deliver", 128);
    if (self->rates)
        self->confidence = gpu_kernel(target, program, "confidence", 128);
    if (self->fills) {
        self->mark_valid = gpu_kernel(target, program, "mark_valid", 32);
        self->fill = gpu_kernel(target, program, "fill", 128);
        self->median = gpu_kernel(target, program, "median", 128);
        self->valid = gpu_buffer(target, sizeof(cl_uint) * words_in_row(self) * self->height);
        self->maps[0] = gpu_buffer(target, map_bytes);
        self->maps[1] = gpu_buffer(target, map_bytes);
    }
    stereo_config before = *config;
    before.output = STEREO_OUTPUT_FIXED16;
    return before;
}

gpu_image measured_map(const dense_stages *self, gpu_image out) {
    return is_active(self) ? (gpu_image){self->measured, self->width * sizeof(cl_short)} : out;
}

/* Returns the map without holes. */
static cl_mem fill_enqueue(const dense_stages *self, gpu *target, gpu_image left) {
    const int words = words_in_row(self);
    const grid pixels = {self->width, self->height, 1};
    GPU_LAUNCH(target, self->mark_valid, ((grid){words, self->height, 1}), MEM_ARG(self->measured),
               INT_ARG(self->width), INT_ARG(words), MEM_ARG(self->valid));
    GPU_LAUNCH(target, self->fill, pixels, MEM_ARG(self->measured), INT_ARG(self->width),
               INT_ARG(words), MEM_ARG(self->valid), INT_ARG(self->farthest),
               MEM_ARG(self->maps[0]));
    int current = 0;
    for (int spacing = MEDIAN_FIRST_SPACING; spacing; spacing /= 2, current ^= 1)
        GPU_LAUNCH(target, self->median, pixels, MEM_ARG(left.buffer), INT_ARG(left.stride),
                   MEM_ARG(self->measured), MEM_ARG(self->maps[current]), INT_ARG(self->width),
                   INT_ARG(self->height), INT_ARG(spacing), MEM_ARG(self->maps[current ^ 1]));
    return self->maps[current];
}

void dense_enqueue(const dense_stages *self, gpu *target, gpu_image left, gpu_results out) {
    if (!is_active(self))
        return;
    const grid pixels = {self->width, self->height, 1};
    cl_mem map = self->fills ? fill_enqueue(self, target, left) : self->measured;
    if (self->rates)
        GPU_LAUNCH(target, self->confidence, pixels, MEM_ARG(self->measured), MEM_ARG(map),
                   INT_ARG(self->width), INT_ARG(self->height), MEM_ARG(out.confidence.buffer),
                   INT_ARG(out.confidence.stride));
    GPU_LAUNCH(target, self->deliver, pixels, MEM_ARG(map), INT_ARG(self->width),
               MEM_ARG(out.map.buffer), INT_ARG(out.map.stride),
               INT_ARG(self->format == STEREO_OUTPUT_FLOAT));
}
