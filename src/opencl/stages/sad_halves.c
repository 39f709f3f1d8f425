/* Shapes and launches the SAD kernel for Mali. The names are those of sad_halves.cl. */
#include "core/params.h"
#include "opencl/stages/designs.h"
#include "opencl/stages/matching.h"

extern const char cl_source_sad_halves[];

enum {
    RUN = 16,
    SPAN = 4,
    MAX_GROUP = 128,
    /* A tile sums a window's height before its first result, so it should be tall. */
    LEAST_TILE_WINDOWS = 3,
    MAX_TILE_HEIGHT = 96,
    ITEMS_PER_UNIT = 2048 /* twice what a core holds */
};

static int range_of(const pipeline *self) {
    return round_up(self->params->disparities, 16);
}

static bool fits(const pipeline *self, int runs) {
    const stereo_device_info *limits = &self->gpu->device.info;
    return runs * range_of(self) / SPAN <= min_int(limits->max_work_group, MAX_GROUP) &&
           (uint64_t)runs * RUN * cost_row_bytes(range_of(self)) <= limits->local_memory;
}

static bool suits(const pipeline *self) {
    return params_max_sad(self->params) < UINT16_MAX && fits(self, 1);
}

/* The fewest runs that fill whole warps, as far as they fit. */
static int runs_in_tile(const pipeline *self) {
    int runs = 1;
    while (runs * range_of(self) / SPAN % warp_width(self) && fits(self, 2 * runs))
        runs *= 2;
    return runs;
}

static void build(pipeline *self, void *state) {
    static const char *const sources[] = {cl_source_lr_check, cl_source_subpixel, cl_source_select,
                                          cl_source_sad_halves, NULL};
    const stereo_params *params = self->params;
    const int runs = runs_in_tile(self), group = runs * range_of(self) / SPAN;
    cl_program program =
        gpu_program(self->gpu, sources,
                    "-DWINDOW=%d -DRANGE=%d -DRUNS=%d -DGROUP_SIZE=%d -DWIDE=0 -DSUBPIXEL=%d "
                    "-DUNIQUENESS=%d -DLR_CHECK=%d",
                    params->window, range_of(self), runs, group, params->subpixel,
                    params->uniqueness > 0, params->lr_tolerance >= 0);
    const int items_across = divide_up(self->size.width, runs * RUN) * group;
    const int tiles_down =
        divide_up(max_int(self->gpu->device.info.compute_units, 1) * ITEMS_PER_UNIT, items_across);
    sad_tiles *own = state;
    *own =
        (sad_tiles){.kernel = gpu_kernel(self->gpu, program, "sad_halves", group),
                    .tile_width = runs * RUN,
                    .tile_height = clamp_int(divide_up(self->size.height, tiles_down),
                                             LEAST_TILE_WINDOWS * params->window, MAX_TILE_HEIGHT)};
    own->kernel.weight = pipeline_stage(self)->weight;
    own->target = selection_target(self);
}

const gpu_stage SAD_HALVES = {sizeof(sad_tiles), build, sad_tiles_enqueue, .suits = suits};
