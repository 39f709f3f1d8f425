#include "opencl/pipeline.h"

#include "opencl/runtime/sources.h"

enum {
    OUTPUT_ROWS = 4,
    PLANE_MARGINS = 12 /* the prefilter's origin, and a word that repeats the right edge */
};

/* Without filters or conversion, matching writes the caller's buffer itself. */
static bool matches_in_place(const pipeline *self) {
    const stereo_params *params = &self->work.params;
    return params->lr_tolerance < 0 && !params->speckle_size &&
           self->format == STEREO_OUTPUT_FIXED16;
}

static cl_program build_filters(gpu *target) {
    const char *speckle_tiles =
        target->variant->barrier_free ? cl_source_speckle_vector : cl_source_speckle_tiled;
    const char *const sources[] = {cl_source_lr_check,
                                   cl_source_prefilter,
                                   cl_source_ribbons,
                                   cl_source_speckle,
                                   speckle_tiles,
                                   cl_source_output,
                                   NULL};
    const speckle_tile tile = speckle_tile_for(target);
    return gpu_program(target, sources, "-DSPECKLE_WIDTH=%d -DSPECKLE_HEIGHT=%d", tile.width,
                       tile.height);
}

void pipeline_build(pipeline *self, gpu *target, const stereo_config *config,
                    const stereo_params *params) {
    *self = (pipeline){.work = {.gpu = target,
                                .params = *params,
                                .width = config->width,
                                .height = config->height,
                                .pitch = round_up(config->width + PLANE_MARGINS, 32),
                                .filters = build_filters(target)},
                       .format = config->output};
    workspace *work = &self->work;
    const uint64_t pixels = (uint64_t)work->pitch * work->height;
    if (params->lr_tolerance >= 0)
        work->claims = gpu_buffer(target, pixels * sizeof(cl_uint));
    prefilter_build(&self->prefilter, work);
    if (!matches_in_place(self)) {
        work->map = gpu_buffer(target, pixels * sizeof(cl_short));
        self->output = gpu_kernel(target, work->filters, "write_output", 128);
    }
    if (params->speckle_size)
        speckle_build(&self->speckle, work);
    /* Last, because SGM takes what memory is left. */
    if (params->method == STEREO_METHOD_SGM)
        sgm_build(&self->sgm, work);
    else if (target->variant->barrier_free)
        sad_vector_build(&self->sad_vector, work);
    else
        sad_build(&self->sad, work);
}

static void match_enqueue(const pipeline *self, gpu_image left, gpu_image right, gpu_image map) {
    if (self->work.params.method == STEREO_METHOD_SGM)
        sgm_enqueue(&self->sgm, &self->work, &self->prefilter, left, right, map);
    else if (self->work.gpu->variant->barrier_free)
        sad_vector_enqueue(&self->sad_vector, &self->work, &self->prefilter, map);
    else
        sad_enqueue(&self->sad, &self->work, &self->prefilter, map);
}

static void output_enqueue(const pipeline *self, gpu_image out) {
    const workspace *work = &self->work;
    const stereo_params *params = &work->params;
    const int pending_lr_tolerance = params->speckle_size ? -1 : params->lr_tolerance;
    const grid items = {work->width, divide_up(work->height, OUTPUT_ROWS), 1};
    GPU_LAUNCH(work->gpu, self->output, items, MEM_ARG(work->map), INT_ARG(work->pitch),
               INT_ARG(work->width), INT_ARG(work->height), MEM_ARG(work->claims),
               INT_ARG(pending_lr_tolerance), MEM_ARG(self->speckle.labels),
               MEM_ARG(self->speckle.node_parent), MEM_ARG(self->speckle.node_size),
               INT_ARG(params->speckle_size), MEM_ARG(out.buffer), INT_ARG(out.stride),
               INT_ARG(self->format == STEREO_OUTPUT_FLOAT));
}

void pipeline_enqueue(const pipeline *self, gpu_image left, gpu_image right, gpu_image out) {
    const workspace *work = &self->work;
    prefilter_enqueue(&self->prefilter, work, left, right);
    if (matches_in_place(self)) {
        match_enqueue(self, left, right, out);
        return;
    }
    const gpu_image map = {work->map, work->pitch * sizeof(cl_short)};
    match_enqueue(self, left, right, map);
    if (work->params.speckle_size)
        speckle_enqueue(&self->speckle, work);
    output_enqueue(self, out);
}
