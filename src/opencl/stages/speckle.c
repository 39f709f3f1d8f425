#include "opencl/stages/stages.h"

enum {
    STRIP = 8,
    LOCAL_BYTES_PER_PIXEL = 11
};

static int tile_items(speckle_tile tile) {
    return tile.width * tile.height / STRIP;
}

static uint64_t node_bytes(const workspace *work, speckle_tile tile) {
    return (uint64_t)divide_up(work->width, tile.width) * divide_up(work->height, tile.height) * 2 *
           (tile.width + tile.height) * sizeof(cl_uint);
}

speckle_tile speckle_tile_for(const gpu *target) {
    if (target->variant->barrier_free)
        return (speckle_tile){8, 16};
    const stereo_device_info *limits = &target->device.info;
    speckle_tile tile = {32, 32};
    while (tile_items(tile) > limits->max_work_group ||
           (uint64_t)tile.width * tile.height * LOCAL_BYTES_PER_PIXEL > limits->local_memory) {
        if (tile.height > STRIP && tile.height >= tile.width)
            tile.height /= 2;
        else
            tile.width /= 2;
    }
    return tile;
}

void speckle_build(speckle_stage *self, const workspace *work) {
    const speckle_tile tile = speckle_tile_for(work->gpu);
    self->tiles = work->gpu->variant->barrier_free
                      ? gpu_kernel(work->gpu, work->filters, "speckle_vector", 32)
                      : gpu_kernel(work->gpu, work->filters, "speckle_tiled", tile_items(tile));
    self->borders = gpu_kernel(work->gpu, work->filters, "speckle_borders", 128);
    self->sizes = gpu_kernel(work->gpu, work->filters, "speckle_sizes", 256);
    self->labels = gpu_buffer(work->gpu, (uint64_t)work->pitch * work->height);
    self->node_parent = gpu_buffer(work->gpu, node_bytes(work, tile));
    self->node_size = gpu_buffer(work->gpu, node_bytes(work, tile));
}

void speckle_enqueue(const speckle_stage *self, const workspace *work) {
    const stereo_params *params = &work->params;
    const speckle_tile tile = speckle_tile_for(work->gpu);
    const size_t across = divide_up(work->width, tile.width);
    const size_t down = divide_up(work->height, tile.height);
    const int range = params->speckle_range * STEREO_FIXED_SCALE;
    /* The work-items that share a tile. */
    const int sharers = work->gpu->variant->barrier_free ? 1 : tile_items(tile);

    const grid tiles = {across * sharers, down, 1};
    GPU_LAUNCH(work->gpu, self->tiles, tiles, MEM_ARG(work->map), MEM_ARG(work->claims),
               INT_ARG(work->pitch), INT_ARG(work->width), INT_ARG(work->height),
               INT_ARG(params->lr_tolerance), INT_ARG(range), INT_ARG(params->speckle_size),
               MEM_ARG(self->labels), MEM_ARG(self->node_parent), MEM_ARG(self->node_size));
    const grid border_pixels = {across * (tile.width + tile.height), down, 1};
    GPU_LAUNCH(work->gpu, self->borders, border_pixels, MEM_ARG(work->map), MEM_ARG(self->labels),
               INT_ARG(work->pitch), INT_ARG(work->width), INT_ARG(work->height), INT_ARG(range),
               MEM_ARG(self->node_parent));
    const grid all_nodes = {across * down * sharers, 1, 1};
    GPU_LAUNCH(work->gpu, self->sizes, all_nodes, MEM_ARG(self->node_parent),
               MEM_ARG(self->node_size), INT_ARG(across * down), INT_ARG(sharers));
}
