/* Shapes and launches the barrier-free SAD kernels. The names are those of sad_vector.cl. */

#include "core/params.h"
#include "opencl/stages/designs.h"
#include "opencl/stages/matching.h"

extern const char cl_source_select_vector[], cl_source_sad_vector[];

enum {
    BLOCK_ROWS = 8,
    BLOCK_BYTES = 16,
    GROUP = 64
};

typedef struct sad_state {
    kernel transpose_blocks, match;
    cl_mem blocks;
    int run, margin, block_count;
    gpu_image target;
} sad_state;

static int block_pitch(const sad_state *own, const pipeline *self) {
    return self->pitch + 2 * own->margin;
}

static void build(pipeline *self, void *state) {
    sad_state *own = state;
    static const char *const sources[] = {cl_source_lr_check, cl_source_subpixel,
                                          cl_source_select_vector, cl_source_sad_vector, NULL};
    const stereo_params *params = self->params;
    const int parts = divide_up(BLOCK_ROWS + params->window - 1, BLOCK_BYTES);
    const bool refined = params->subpixel || params->uniqueness;
    /* A longer run shares more of its sums but keeps more states. Two refined ones take 12 of a
     * Mali's 16 vector registers. Under tall windows, the loads saved outweigh the spills. */
    own->run = 2 * parts + (refined ? 0 : 2);
    own->margin = round_up(params->window / 2 + own->run, 4);
    own->block_count = divide_up(self->size.height, BLOCK_ROWS) + 2 * (parts - 1);
    cl_program program =
        gpu_program(self->gpu, sources, "-DWINDOW=%d -DRUN=%d -DWIDE=%d -DREFINED=%d -DON_GPU=%d",
                    params->window, own->run, params_max_sad(params) >= 0xffff, refined,
                    self->gpu->device.info.is_gpu);
    own->transpose_blocks = gpu_kernel(self->gpu, self->filters, "transpose_blocks", GROUP);
    own->match = gpu_kernel(self->gpu, program, "sad_vector", GROUP);
    own->match.weight = pipeline_stage(self)->weight;
    own->target = selection_target(self);
    own->blocks = gpu_buffer(self->gpu,
                             (uint64_t)2 * own->block_count * block_pitch(own, self) * BLOCK_BYTES);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const sad_state *own = state;
    const gpu_gradients *input = &self->gradients;
    const gpu_image map = set_measured(planes, own->target);
    const stereo_params *params = self->params;
    const int pitch = block_pitch(own, self);
    const grid words = {pitch / 4, own->block_count, 2};
    GPU_LAUNCH(self->gpu, own->transpose_blocks, words, MEM_ARG(input->planes),
               INT_ARG(self->pitch / 4), INT_ARG(self->size.height), INT_ARG(params->window / 2),
               INT_ARG(own->margin / 4), INT_ARG(own->block_count), MEM_ARG(own->blocks));
    const grid runs = {divide_up(self->size.width, own->run),
                       divide_up(self->size.height, BLOCK_ROWS), 1};
    GPU_LAUNCH(self->gpu, own->match, runs, MEM_ARG(own->blocks), INT_ARG(pitch),
               INT_ARG(own->margin + input->left_origin),
               INT_ARG(own->block_count * pitch + own->margin + input->right_origin),
               INT_ARG(self->size.width), INT_ARG(self->size.height),
               INT_ARG(params->min_disparity), INT_ARG(params->disparities),
               INT_ARG(params->subpixel), INT_ARG(params->uniqueness), MEM_ARG(map.buffer),
               INT_ARG(map.stride / sizeof(cl_short)), MEM_ARG(self->right_best),
               INT_ARG(self->pitch));
}

const gpu_stage SAD_VECTOR = {sizeof(sad_state), build, .enqueue = enqueue};
