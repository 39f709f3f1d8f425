/* Cuts block matching into tiles. */
#include "core/params.h"
#include "cpu/pipeline.h"

enum {
    TILE_BYTES = 24 << 10, /* of costs: most of a first-level cache */
    TILES_PER_THREAD = 6,
    /* A tile first sums a window's width and height in vain, so it spans at least so many. */
    MIN_WINDOWS_ACROSS = 4,
    MIN_WINDOWS_DOWN = 3,
    MAX_TILE_ROWS = 256 /* keeps the tiles in work close together in memory */
};

typedef struct tiling {
    extent tile;
    int across, count;
    scratch costs;
} tiling;

static extent tile_size(const cpu_pipeline *self, int column_bytes) {
    const int window = self->params->window, height = self->size.height;
    const int lanes = self->kernels->vector_bytes / 2;
    const int columns = clamp_int(TILE_BYTES / column_bytes / lanes * lanes,
                                  round_up(MIN_WINDOWS_ACROSS * window, lanes), MAX_TILE_COLUMNS);
    const int across = divide_up(self->size.width, columns);
    const int down = max_int(divide_up(TILES_PER_THREAD * self->threads, across),
                             divide_up(height, MAX_TILE_ROWS));
    return (extent){round_up(divide_up(self->size.width, across), lanes),
                    max_int(divide_up(height, down), MIN_WINDOWS_DOWN * window)};
}

static bool has_wide_costs(const stereo_params *params) {
    return params_max_sad(params) >= UINT16_MAX;
}

static void prepare(cpu_pipeline *self) {
    const int vector_bytes = self->kernels->vector_bytes;
    const int column_bytes = round_up(self->params->disparities, vector_bytes / 2) *
                             (has_wide_costs(self->params) ? 4 : 2);
    tiling *tiles = cpu_state(self);
    tiles->tile = tile_size(self, column_bytes);
    tiles->across = divide_up(self->size.width, tiles->tile.width);
    tiles->count = tiles->across * divide_up(self->size.height, tiles->tile.height);
    tiles->costs = cpu_take_scratch(
        self, round_up(tiles->tile.width, self->params->window) * column_bytes + 2 * vector_bytes);
}

static void match_tile(void *context, int index, int worker) {
    cpu_pipeline *self = context;
    const tiling *tiles = cpu_state(self);
    if (!cpu_goes_on(self, worker, (double)index / tiles->count))
        return;
    const extent size = self->size, tile = tiles->tile;
    const int x = index % tiles->across * tile.width;
    const int y = index / tiles->across * tile.height;
    const sad_job job = {.size = size,
                         .params = self->params,
                         .left = self->filtered_left,
                         .mirrored_right = self->mirrored_right,
                         .wide = has_wide_costs(self->params),
                         .out = self->measured};
    self->kernels->sad_tile(&job, (span){x, min_int(x + tile.width, size.width)},
                            (span){y, min_int(y + tile.height, size.height)},
                            scratch_of(tiles->costs, worker));
}

static void run(cpu_pipeline *self) {
    pool_run(self->pool, ((tiling *)cpu_state(self))->count, match_tile, self);
}

const cpu_stage CPU_SAD = {run, sizeof(tiling), .prepare = prepare};
