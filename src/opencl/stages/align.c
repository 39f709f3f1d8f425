/* Launches align.cl. */
#include "core/align.h"
#include "opencl/pipeline.h"

extern const char cl_source_subpixel[], cl_source_align[];

enum {
    PATCH_LANES = 16, /* work-items that share a patch's disparities */
    STRIP_ROWS = PATCH_HEIGHT + PATCH_STRIP_ROWS,
    OFFSETS = 2 * MAX_OFFSET + 1,
    POINTS = CONTROL_POINTS * CONTROL_POINTS
};

_Static_assert(PATCH_WIDTH == 16 && 4 * ALIGN_GRADIENT_CAP <= UINT8_MAX, "see row_cost");

typedef struct align_state {
    patch_grid patches;
    kernel gradients, match, priors, vote, medians, resample;
    cl_mem strips, costs, histograms, points;
    gpu_image aligned;
} align_state;

static cl_program build_program(gpu *target) {
    return gpu_program(
        target, (const char *[]){cl_source_subpixel, cl_source_align, NULL},
        "-DALIGN_GRADIENT_CAP=%d -DPATCH_WIDTH=%d -DPATCH_HEIGHT=%d -DPATCH_SEARCH_ROWS=%d "
        "-DPATCH_SHIFTS=%d -DPATCH_STRIP_ROWS=%d -DPATCH_LANES=%d -DMAX_OFFSET=%d "
        "-DCONTROL_POINTS=%d -DCONTROL_SPACING=%d -DCONTROL_STEPS=%d -DCONTROL_RADIUS=%d "
        "-DPRIOR_WEIGHT=%d",
        ALIGN_GRADIENT_CAP, PATCH_WIDTH, PATCH_HEIGHT, PATCH_SEARCH_ROWS, PATCH_SHIFTS,
        PATCH_STRIP_ROWS, PATCH_LANES, MAX_OFFSET, CONTROL_POINTS, CONTROL_SPACING, CONTROL_STEPS,
        CONTROL_RADIUS, PRIOR_WEIGHT);
}

static void build(pipeline *self, void *state) {
    gpu *target = self->gpu;
    cl_program program = build_program(target);
    const patch_grid patches = patch_grid_for(self->size.width, self->size.height);
    const uint64_t count = (uint64_t)patches.columns * patches.rows;
    *(align_state *)state = (align_state){
        .patches = patches,
        .gradients = gpu_kernel(target, program, "align_gradients", 128),
        .match = gpu_kernel(target, program, "align_patches", 64),
        .priors = gpu_kernel(target, program, "align_priors", 32),
        .vote = gpu_kernel(target, program, "align_votes", 32),
        .medians = gpu_kernel(target, program, "align_control_points", 32),
        .resample = gpu_kernel(target, program, "align_rows", 128),
        .strips = gpu_buffer(target, (uint64_t)patches.rows * STRIP_ROWS * self->size.width),
        .costs = gpu_buffer(target, count * PATCH_SHIFTS * PATCH_LANES * sizeof(cl_ushort)),
        .histograms = gpu_buffer(target, sizeof(cl_int) * POINTS * OFFSETS),
        .points = gpu_buffer(target, sizeof(cl_int) * POINTS),
        .aligned = pipeline_packed_image(self, 1)};
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const align_state *own = state;
    gpu *target = self->gpu;
    const int width = self->size.width, height = self->size.height;
    const int lowest = self->params->min_disparity, count = self->params->disparities;
    const size_t columns = own->patches.columns, rows = own->patches.rows;
    GPU_LAUNCH(target, own->gradients, ((grid){width, STRIP_ROWS, rows}), IMAGE_ARGS(planes->left),
               IMAGE_ARGS(planes->right), INT_ARG(width), INT_ARG(height), INT_ARG(rows),
               MEM_ARG(own->strips));
    GPU_LAUNCH(target, own->match, ((grid){columns * PATCH_LANES, PATCH_SHIFTS, rows}),
               MEM_ARG(own->strips), INT_ARG(width), INT_ARG(columns), INT_ARG(lowest),
               INT_ARG(lowest + count - 1), INT_ARG(least_patch_span(width, count)),
               MEM_ARG(own->costs));
    GPU_LAUNCH(target, own->priors, ((grid){OFFSETS, POINTS, 1}), MEM_ARG(own->histograms));
    GPU_LAUNCH(target, own->vote, ((grid){columns, rows, POINTS}), MEM_ARG(own->costs),
               INT_ARG(columns), INT_ARG(rows), MEM_ARG(own->histograms));
    GPU_LAUNCH(target, own->medians, ((grid){POINTS, 1, 1}), MEM_ARG(own->histograms),
               MEM_ARG(own->points));
    GPU_LAUNCH(target, own->resample, ((grid){width, height, 1}), IMAGE_ARGS(planes->right),
               INT_ARG(width), INT_ARG(height), MEM_ARG(own->points), MEM_ARG(own->aligned.buffer));
    planes->right = own->aligned;
}

const gpu_stage GPU_ALIGN = {sizeof(align_state), build, .enqueue = enqueue};
