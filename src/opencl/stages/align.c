#include "opencl/stages/align.h"

#include "core/align.h"
#include "opencl/runtime/sources.h"

enum {
    PROBE_LANES = 16, /* work-items that share a probe's disparities */
    STRIP_ROWS = PROBE_HEIGHT + PROBE_STRIP_ROWS,
    OFFSETS = 2 * MAX_OFFSET + 1,
    NODES = ALIGN_NODES * ALIGN_NODES
};

_Static_assert(PROBE_WIDTH == 16 && 4 * ALIGN_GRADIENT_CAP <= UINT8_MAX, "see row_cost");

static cl_program build_program(gpu *target) {
    return gpu_program(
        target, (const char *[]){cl_source_refine, cl_source_align, NULL},
        "-DALIGN_GRADIENT_CAP=%d -DPROBE_WIDTH=%d -DPROBE_HEIGHT=%d -DPROBE_REACH=%d "
        "-DPROBE_SHIFTS=%d -DPROBE_STRIP_ROWS=%d -DPROBE_LANES=%d -DMAX_OFFSET=%d "
        "-DALIGN_NODES=%d -DNODE_SPACING=%d -DNODE_SHARES=%d "
        "-DNODE_RADIUS=%d -DPRIOR_WEIGHT=%d",
        ALIGN_GRADIENT_CAP, PROBE_WIDTH, PROBE_HEIGHT, PROBE_REACH, PROBE_SHIFTS, PROBE_STRIP_ROWS,
        PROBE_LANES, MAX_OFFSET, ALIGN_NODES, NODE_SPACING, NODE_SHARES, NODE_RADIUS, PRIOR_WEIGHT);
}

void align_build(align_stage *self, gpu *target, const stereo_config *config,
                 const stereo_params *params) {
    *self = (align_stage){0};
    if (!params->align_rows)
        return;
    cl_program program = build_program(target);
    const probe_grid probes = probe_grid_for(config->width, config->height);
    const uint64_t count = (uint64_t)probes.columns * probes.rows;
    *self = (align_stage){
        .width = config->width,
        .height = config->height,
        .lowest = params->min_disparity,
        .highest = params->min_disparity + params->disparities - 1,
        .least_span = least_probe_span(config->width, params->disparities),
        .make_gradients = gpu_kernel(target, program, "align_gradients", 128),
        .probe = gpu_kernel(target, program, "align_probes", 64),
        .priors = gpu_kernel(target, program, "align_priors", 32),
        .vote = gpu_kernel(target, program, "align_votes", 32),
        .count = gpu_kernel(target, program, "align_nodes", 32),
        .resample = gpu_kernel(target, program, "align_rows", 128),
        .strips = gpu_buffer(target, (uint64_t)probes.rows * STRIP_ROWS * config->width),
        .costs = gpu_buffer(target, count * PROBE_SHIFTS * PROBE_LANES * sizeof(cl_ushort)),
        .tallies = gpu_buffer(target, sizeof(cl_int) * NODES * OFFSETS),
        .nodes = gpu_buffer(target, sizeof(cl_int) * NODES),
        .aligned = gpu_buffer(target, (uint64_t)config->width * config->height)};
}

gpu_image align_enqueue(const align_stage *self, gpu *target, gpu_image left, gpu_image right) {
    if (!self->width)
        return right;
    const int width = self->width, height = self->height;
    const probe_grid probes = probe_grid_for(width, height);
    GPU_LAUNCH(target, self->make_gradients, ((grid){width, STRIP_ROWS, probes.rows}),
               MEM_ARG(left.buffer), INT_ARG(left.stride), MEM_ARG(right.buffer),
               INT_ARG(right.stride), INT_ARG(width), INT_ARG(height), INT_ARG(probes.rows),
               MEM_ARG(self->strips));
    GPU_LAUNCH(target, self->probe,
               ((grid){(size_t)probes.columns * PROBE_LANES, PROBE_SHIFTS, probes.rows}),
               MEM_ARG(self->strips), INT_ARG(width), INT_ARG(probes.columns),
               INT_ARG(self->lowest), INT_ARG(self->highest), INT_ARG(self->least_span),
               MEM_ARG(self->costs));
    GPU_LAUNCH(target, self->priors, ((grid){OFFSETS, NODES, 1}), MEM_ARG(self->tallies));
    GPU_LAUNCH(target, self->vote, ((grid){probes.columns, probes.rows, NODES}),
               MEM_ARG(self->costs), INT_ARG(probes.columns), INT_ARG(probes.rows),
               MEM_ARG(self->tallies));
    GPU_LAUNCH(target, self->count, ((grid){NODES, 1, 1}), MEM_ARG(self->tallies),
               MEM_ARG(self->nodes));
    GPU_LAUNCH(target, self->resample, ((grid){width, height, 1}), MEM_ARG(right.buffer),
               INT_ARG(right.stride), INT_ARG(width), INT_ARG(height), MEM_ARG(self->nodes),
               MEM_ARG(self->aligned));
    return (gpu_image){self->aligned, width};
}
