/* The left-right check, the screen and the speckle filter, as one entry. The first two ride on the
 * first kernel that loads the map, and `apply_filters` of output.cl ends all three. */
#include "core/params.h"
#include "opencl/stages/designs.h"
#include "opencl/stages/screen.h"

extern const char cl_source_speckle_tiled[], cl_source_speckle_vector[];

enum {
    SEGMENT = TEXTURE_GROUP,
    LOCAL_BYTES_PER_PIXEL = 11
};

static speckle_tile tile_in_local_memory(const stereo_device_info *limits) {
    int width = 32, height = 32;
    while (width > SEGMENT &&
           (width * height / SEGMENT > limits->max_work_group ||
            (uint64_t)width * height * LOCAL_BYTES_PER_PIXEL > limits->local_memory)) {
        if (height > SEGMENT && height >= width)
            height /= 2;
        else
            width /= 2;
    }
    const int items = width * height / SEGMENT;
    return (speckle_tile){width, height, items, .group = items};
}

static speckle_tile tile_in_registers(const stereo_device_info *limits) {
    (void)limits;
    return (speckle_tile){8, 16, .items = 1, .group = 32};
}

const speckle_design SPECKLE_TILED = {cl_source_speckle_tiled, "speckle_tiled",
                                      tile_in_local_memory};
const speckle_design SPECKLE_VECTOR = {cl_source_speckle_vector, "speckle_vector",
                                       tile_in_registers};

typedef struct filters_state {
    int lr_tolerance, speckle_size; /* off for a stage that is not in this step */
    bool screens;
    speckle_tile tile;
    size_t across, down; /* tiles */
    kernel tiles, borders, apply;
    cl_mem labels, nodes;
    gpu_image target;
} filters_state;

static void build_speckle_kernels(pipeline *self, filters_state *own) {
    gpu *target = self->gpu;
    const speckle_tile tile = own->tile = self->variant->speckle->tile(&target->device.info);
    own->speckle_size = self->params->speckle_size;
    own->across = divide_up(self->size.width, tile.width);
    own->down = divide_up(self->size.height, tile.height);
    own->tiles = gpu_kernel(target, self->filters, self->variant->speckle->kernel, tile.group);
    own->borders = gpu_kernel(target, self->filters, "speckle_borders", 128);
    const uint64_t nodes = (uint64_t)own->across * own->down * 2 * (tile.width + tile.height);
    own->labels = gpu_buffer(target, (uint64_t)self->pitch * self->size.height);
    own->nodes = gpu_buffer(target, nodes * sizeof(cl_uint));
}

static void build(pipeline *self, void *state) {
    filters_state *own = state;
    const stage_kind first = pipeline_stage(self)->kind;
    own->lr_tolerance = first == STAGE_LR_CHECK ? self->params->lr_tolerance : -1;
    own->screens = first == STAGE_SCREEN || pipeline_fuse(self, STAGE_SCREEN);
    if (first == STAGE_SPECKLE || pipeline_fuse(self, STAGE_SPECKLE))
        build_speckle_kernels(self, own);
    own->apply = gpu_kernel(self->gpu, self->filters, "apply_filters", 128);
    own->target = pipeline_map_target(self, true);
}

static void find_regions(const pipeline *self, const filters_state *own, cl_mem map,
                         gpu_screen by) {
    const speckle_tile tile = own->tile;
    const extent size = self->size;
    const int range = params_speckle_step(self->params);
    const grid tiles = {own->across * tile.items, own->down, 1};
    GPU_LAUNCH(self->gpu, own->tiles, tiles, MEM_ARG(map), MEM_ARG(self->right_best),
               INT_ARG(self->pitch), INT_ARG(size.width), INT_ARG(size.height),
               INT_ARG(own->lr_tolerance), INT_ARG(range), INT_ARG(own->speckle_size),
               MEM_ARG(own->labels), MEM_ARG(own->nodes), SCREEN_ARGS(by));
    const grid border_pixels = {own->across * (tile.width + tile.height), own->down, 1};
    GPU_LAUNCH(self->gpu, own->borders, border_pixels, MEM_ARG(map), MEM_ARG(own->labels),
               INT_ARG(self->pitch), INT_ARG(size.width), INT_ARG(size.height), INT_ARG(range),
               INT_ARG(own->speckle_size), MEM_ARG(own->nodes));
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const filters_state *own = state;
    cl_mem map = planes->map.buffer;
    const gpu_screen by =
        own->screens ? screen_of(self, planes) : (gpu_screen){.highest = INT16_MAX};
    if (own->speckle_size)
        find_regions(self, own, map, by);
    const gpu_image out = set_measured(planes, own->target);
    const grid items = {divide_up(self->size.width, SEGMENT), self->size.height, 1};
    GPU_LAUNCH(self->gpu, own->apply, items, MEM_ARG(map), INT_ARG(self->pitch),
               INT_ARG(self->size.width), MEM_ARG(self->right_best), INT_ARG(own->lr_tolerance),
               MEM_ARG(own->labels), MEM_ARG(own->nodes), INT_ARG(own->speckle_size > 0),
               IMAGE_ARGS(out),
               INT_ARG(is_the_frames(own->target) && self->plan.format == STEREO_OUTPUT_FLOAT),
               SCREEN_ARGS(by));
}

const gpu_stage GPU_LR_CHECK = {sizeof(filters_state), build, .enqueue = enqueue};
const gpu_stage GPU_SCREEN = {sizeof(filters_state), build, .enqueue = enqueue};
const gpu_stage GPU_SPECKLE = {sizeof(filters_state), build, .enqueue = enqueue};
