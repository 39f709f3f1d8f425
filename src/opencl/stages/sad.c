/* Shapes and launches the tiled SAD kernel. The shape's names are those of sad_tiled.cl. */

#include "core/params.h"
#include "opencl/runtime/sources.h"
#include "opencl/stages/stages.h"

enum {
    MAX_GROUP = 256,
    WARP = 32,
    WARPS_PER_UNIT = 24,
    MAX_TILE_HEIGHT = 40
};

typedef struct sad_shape {
    int range, span, run, runs, group;
    bool wide;
} sad_shape;

static int summers(sad_shape shape) {
    return shape.runs * (shape.range / shape.span);
}

static uint64_t local_bytes(sad_shape shape, int window) {
    const int tile_width = shape.runs * shape.run;
    const int cost_row = shape.range * (shape.wide ? 4 : 2) + 16;
    return tile_width * cost_row + 4 * (2 * round_up(tile_width + window, 4) + shape.range);
}

/* Of a thousand lanes in the group's warps, those that have work. */
static int busy_lanes(sad_shape shape) {
    return 1000 * summers(shape) / round_up(summers(shape), WARP);
}

static sad_shape choose_shape(const stereo_params *params, const stereo_device_info *limits) {
    const int max_group = min_int(limits->max_work_group, MAX_GROUP);
    sad_shape shape = {.span = 4, .run = 32, .runs = 1, .wide = params_max_sad(params) >= 0xffff};
    while (divide_up(round_up(params->disparities, 16), shape.span) > max_group)
        shape.span *= 2;
    shape.range = round_up(params->disparities, max_int(16, shape.span));
    while (shape.run > 4 && local_bytes(shape, params->window) > limits->local_memory)
        shape.run /= 2;

    /* Several runs fill the warps that one would leave part empty. */
    for (sad_shape wider = shape; ++wider.runs <= 8;)
        if (summers(wider) <= max_group && busy_lanes(wider) > busy_lanes(shape) + 100 &&
            local_bytes(wider, params->window) <= limits->local_memory)
            shape = wider;
    shape.group = min_int(round_up(summers(shape), WARP), max_group);
    return shape;
}

/* Tall tiles spread the cost of filling the columns; short ones make enough groups to keep the
 * device busy. */
static int choose_tile_height(const workspace *work, sad_shape shape) {
    const int warps_wanted = work->gpu->device.info.compute_units * WARPS_PER_UNIT;
    const int warps_across =
        divide_up(work->width, shape.runs * shape.run) * divide_up(summers(shape), WARP);
    const int tiles_down = max_int(1, warps_wanted / warps_across);
    return min_int(divide_up(work->height, tiles_down), MAX_TILE_HEIGHT);
}

void sad_build(sad_stage *self, const workspace *work) {
    static const char *const sources[] = {cl_source_lr_check, cl_source_refine, cl_source_select,
                                          cl_source_sad_tiled, NULL};
    const stereo_params *params = &work->params;
    const sad_shape shape = choose_shape(params, &work->gpu->device.info);
    cl_program program = gpu_program(work->gpu, sources,
                                     "-DWINDOW=%d -DRANGE=%d -DSPAN=%d -DRUN=%d -DRUNS=%d "
                                     "-DGROUP_SIZE=%d -DWIDE=%d -DSUBPIXEL=%d "
                                     "-DUNIQUENESS=%d -DLR_CHECK=%d",
                                     params->window, shape.range, shape.span, shape.run, shape.runs,
                                     shape.group, shape.wide, params->subpixel,
                                     params->uniqueness > 0, params->lr_tolerance >= 0);
    self->kernel = gpu_kernel(work->gpu, program, "sad_tiled", shape.group);
    self->kernel.weight = MATCHING_WEIGHT;
    self->tile_width = shape.runs * shape.run;
    self->tile_height = choose_tile_height(work, shape);
}

void sad_enqueue(const sad_stage *self, const workspace *work, const prefilter_stage *input,
                 gpu_image map) {
    const grid items = {(size_t)divide_up(work->width, self->tile_width) * self->kernel.group,
                        divide_up(work->height, self->tile_height), 1};
    GPU_LAUNCH(work->gpu, self->kernel, items, MEM_ARG(input->planes), INT_ARG(work->pitch / 4),
               INT_ARG(input->left_origin), INT_ARG(input->right_origin), INT_ARG(work->height),
               INT_ARG(self->tile_height), SELECTION_ARGS(work, map));
}
