/* Shapes and launches the barrier-free SAD kernels. The names are those of sad_vector.cl. */

#include "core/params.h"
#include "opencl/runtime/sources.h"
#include "opencl/stages/stages.h"

enum {
    RIBBON_ROWS = 8,
    RIBBON_BYTES = 16,
    GROUP = 64
};

static int ribbon_pitch(const sad_vector_stage *self, const workspace *work) {
    return work->pitch + 2 * self->margin;
}

void sad_vector_build(sad_vector_stage *self, const workspace *work) {
    static const char *const sources[] = {cl_source_lr_check, cl_source_refine,
                                          cl_source_select_vector, cl_source_sad_vector, NULL};
    const stereo_params *params = &work->params;
    const int parts = divide_up(RIBBON_ROWS + params->window - 1, RIBBON_BYTES);
    const bool refined = params->subpixel || params->uniqueness;
    /* A longer run shares more of its sums but keeps more contests. Two refined ones take 12 of a
     * Mali's 16 vector registers. Under tall windows, the loads saved outweigh the spills. */
    self->run = 2 * parts + (refined ? 0 : 2);
    self->margin = round_up(params->window / 2 + self->run, 4);
    self->ribbon_count = divide_up(work->height, RIBBON_ROWS) + 2 * (parts - 1);
    cl_program program =
        gpu_program(work->gpu, sources, "-DWINDOW=%d -DRUN=%d -DWIDE=%d -DREFINED=%d -DON_GPU=%d",
                    params->window, self->run, params_max_sad(params) >= 0xffff, refined,
                    work->gpu->device.info.is_gpu);
    self->make_ribbons = gpu_kernel(work->gpu, work->filters, "make_ribbons", GROUP);
    self->match = gpu_kernel(work->gpu, program, "sad_vector", GROUP);
    self->match.weight = MATCHING_WEIGHT;
    self->ribbons = gpu_buffer(work->gpu, (uint64_t)2 * self->ribbon_count *
                                              ribbon_pitch(self, work) * RIBBON_BYTES);
}

void sad_vector_enqueue(const sad_vector_stage *self, const workspace *work,
                        const prefilter_stage *input, gpu_image map) {
    const stereo_params *params = &work->params;
    const int pitch = ribbon_pitch(self, work);
    const grid words = {pitch / 4, self->ribbon_count, 2};
    GPU_LAUNCH(work->gpu, self->make_ribbons, words, MEM_ARG(input->planes),
               INT_ARG(work->pitch / 4), INT_ARG(work->height), INT_ARG(params->window / 2),
               INT_ARG(self->margin / 4), INT_ARG(self->ribbon_count), MEM_ARG(self->ribbons));
    const grid runs = {divide_up(work->width, self->run), divide_up(work->height, RIBBON_ROWS), 1};
    GPU_LAUNCH(work->gpu, self->match, runs, MEM_ARG(self->ribbons), INT_ARG(pitch),
               INT_ARG(self->margin + input->left_origin),
               INT_ARG(self->ribbon_count * pitch + self->margin + input->right_origin),
               INT_ARG(work->width), INT_ARG(work->height), INT_ARG(params->min_disparity),
               INT_ARG(params->disparities), INT_ARG(params->subpixel), INT_ARG(params->uniqueness),
               MEM_ARG(map.buffer), INT_ARG(map.stride / sizeof(cl_short)), MEM_ARG(work->claims),
               INT_ARG(work->pitch));
}
