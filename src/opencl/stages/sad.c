/* Shapes and launches the tiled SAD kernel. The shape's names are those of sad_tiled.cl. */

#include "core/params.h"
#include "opencl/stages/matching.h"

extern const char cl_source_sad_tiled[];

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

static int summing_items(sad_shape shape) {
    return shape.runs * (shape.range / shape.span);
}

static uint64_t local_bytes(sad_shape shape, int window) {
    const int tile_width = shape.runs * shape.run;
    const int cost_row = shape.range * (shape.wide ? 4 : 2) + 16;
    return tile_width * cost_row + 6 * round_up(tile_width + window, 4) + 2 * shape.range + 16;
}

/* Of a thousand lanes in the group's warps, those that have work. */
static int busy_lanes(sad_shape shape) {
    return 1000 * summing_items(shape) / round_up(summing_items(shape), WARP);
}

static bool fits(sad_shape shape, int window, const stereo_device_info *limits) {
    return summing_items(shape) <= min_int(limits->max_work_group, MAX_GROUP) &&
           local_bytes(shape, window) <= limits->local_memory;
}

/* A longer run shares more column sums, but keeps them all in registers. */
static int longest_run(const device *target, int window, bool wide) {
    if (target->has_ample_registers)
        return 32;
    /* The longest that keep within 128 registers on AMD, and from spilling on Intel. */
    const bool crowded =
        target->architecture == ARCH_AMD ? wide || window > 21 : wide && window > 21;
    return crowded ? 4 : 8;
}

static sad_shape choose_shape(const stereo_params *params, const device *target) {
    const stereo_device_info *limits = &target->info;
    const int max_group = min_int(limits->max_work_group, MAX_GROUP);
    const bool wide = params_max_sad(params) >= 0xffff;
    sad_shape shape = {
        .span = 4, .run = longest_run(target, params->window, wide), .runs = 1, .wide = wide};
    while (divide_up(round_up(params->disparities, 16), shape.span) > max_group)
        shape.span *= 2;
    shape.range = round_up(params->disparities, max_int(16, shape.span));
    while (shape.run > 4 && local_bytes(shape, params->window) > limits->local_memory)
        shape.run /= 2;

    /* Several runs fill the warps that one would leave part empty, in selection or in summing. */
    for (sad_shape wider = shape; ++wider.runs <= 8 && fits(wider, params->window, limits);)
        if (wider.runs * wider.run <= WARP || busy_lanes(wider) > busy_lanes(shape) + 100)
            shape = wider;
    shape.group = min_int(round_up(summing_items(shape), WARP), max_group);
    return shape;
}

/* Tall tiles spread the cost of filling the columns; short ones make enough groups to keep the
 * device busy. */
static int choose_tile_height(const pipeline *self, sad_shape shape) {
    const int warps_wanted = self->gpu->device.info.compute_units * WARPS_PER_UNIT;
    const int warps_across =
        divide_up(self->size.width, shape.runs * shape.run) * divide_up(summing_items(shape), WARP);
    const int tiles_down = max_int(1, warps_wanted / warps_across);
    return min_int(divide_up(self->size.height, tiles_down), MAX_TILE_HEIGHT);
}

static void build(pipeline *self, void *state) {
    sad_tiles *own = state;
    static const char *const sources[] = {cl_source_lr_check, cl_source_subpixel, cl_source_select,
                                          cl_source_sad_tiled, NULL};
    const stereo_params *params = self->params;
    const sad_shape shape = choose_shape(params, &self->gpu->device);
    cl_program program =
        gpu_program(self->gpu, sources,
                    "-DWINDOW=%d -DRANGE=%d -DSPAN=%d -DRUN=%d -DRUNS=%d "
                    "-DGROUP_SIZE=%d -DWIDE=%d -DSUBPIXEL=%d "
                    "-DUNIQUENESS=%d -DLR_CHECK=%d -DSEVEN_BIT_PIXELS=%d",
                    params->window, shape.range, shape.span, shape.run, shape.runs, shape.group,
                    shape.wide, params->subpixel, params->uniqueness > 0, params->lr_tolerance >= 0,
                    params->prefilter_cap > 0 && 2 * params->prefilter_cap <= INT8_MAX);
    own->kernel = gpu_kernel(self->gpu, program, "sad_tiled", shape.group);
    own->kernel.weight = pipeline_stage(self)->weight;
    own->tile_width = shape.runs * shape.run;
    own->tile_height = choose_tile_height(self, shape);
    own->target = selection_target(self);
}

void sad_tiles_enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const sad_tiles *own = state;
    const gpu_gradients *input = &self->gradients;
    const gpu_image map = set_measured(planes, own->target);
    const grid items = {(size_t)divide_up(self->size.width, own->tile_width) * own->kernel.group,
                        divide_up(self->size.height, own->tile_height), 1};
    GPU_LAUNCH(self->gpu, own->kernel, items, MEM_ARG(input->planes), INT_ARG(self->pitch / 4),
               INT_ARG(input->left_origin), INT_ARG(input->right_origin),
               INT_ARG(self->size.height), INT_ARG(own->tile_height), SELECTION_ARGS(self, map));
}

const gpu_stage GPU_SAD = {sizeof(sad_tiles), build, .enqueue = sad_tiles_enqueue};
