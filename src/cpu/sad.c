/* Cuts block matching into tiles, which are numbered down one strip of columns after another. A
 * thread that takes the tile below its last one goes on with the same sums. */
#include "core/params.h"
#include "cpu/pipeline.h"

enum {
    TILE_BYTES = 32 << 10, /* of costs */
    TILE_ROWS = 4,
    /* Each row of a tile first sums a window's width in vain, so it spans at least so many. */
    MIN_WINDOWS_ACROSS = 4,
    TILES_PER_REPORT = 64
};

/* Opens each thread's scratch memory. */
typedef struct tile_cursor {
    _Alignas(CACHE_LINE) int next; /* the tile after the thread's last */
    int done;
} tile_cursor;

typedef struct tiling {
    sad_job job;
    int columns, down, count;
    scratch room;
} tiling;

static sad_precision precision_for(const stereo_params *params) {
    const uint32_t highest = params_max_sad(params);
    if (highest > INT16_MAX)
        return highest < UINT16_MAX ? SAD_16_BITS : SAD_32_BITS;
    const uint32_t highest_distance = highest / (params->window * params->window);
    return 2 * highest_distance <= INT8_MAX ? SAD_BYTE_CHANGES : SAD_15_BITS;
}

static int tile_columns(const cpu_pipeline *self, int column_bytes) {
    const int lanes = self->kernels->vector_bytes / 2, width = self->size.width;
    const int most =
        clamp_int(TILE_BYTES / column_bytes / lanes * lanes,
                  round_up(MIN_WINDOWS_ACROSS * self->params->window, lanes), MAX_TILE_COLUMNS);
    return round_up(divide_up(width, divide_up(width, most)), lanes);
}

static void prepare(cpu_pipeline *self) {
    const stereo_params *params = self->params;
    tiling *tiles = cpu_state(self);
    tiles->job = (sad_job){.size = self->size,
                           .params = params,
                           .left = self->filtered_left,
                           .mirrored_right = self->mirrored_right,
                           .precision = precision_for(params),
                           .out = self->measured};
    const int column_bytes = sad_padded_range(params->disparities, self->kernels->vector_bytes) *
                             (tiles->job.precision == SAD_32_BITS ? 4 : 2);
    tiles->columns = tile_columns(self, column_bytes);
    tiles->down = divide_up(self->size.height, TILE_ROWS);
    tiles->count = tiles->down * divide_up(self->size.width, tiles->columns);
    tiles->room = cpu_take_scratch(self, sizeof(tile_cursor) +
                                             sad_tile_bytes(params, tiles->columns * column_bytes));
}

static void match_tile(void *context, int index, int worker) {
    cpu_pipeline *self = context;
    const tiling *tiles = cpu_state(self);
    tile_cursor *cursor = scratch_of(tiles->room, worker);
    const double share = (double)cursor->done * self->threads / tiles->count;
    if (cursor->done++ % TILES_PER_REPORT == 0)
        cpu_goes_on(self, worker, share < 1 ? share : 1);
    if (self->cancelled)
        return;
    const int x = index / tiles->down * tiles->columns, y = index % tiles->down * TILE_ROWS;
    self->kernels->sad_tile(&tiles->job, (span){x, min_int(x + tiles->columns, self->size.width)},
                            (span){y, min_int(y + TILE_ROWS, self->size.height)},
                            y > 0 && index == cursor->next, cursor + 1);
    cursor->next = index + 1;
}

static void run(cpu_pipeline *self) {
    const tiling *tiles = cpu_state(self);
    for (int worker = 0; worker < self->threads; worker++)
        *(tile_cursor *)scratch_of(tiles->room, worker) = (tile_cursor){0};
    pool_run_dealt(self->pool, tiles->count, match_tile, self);
}

const cpu_stage CPU_SAD = {run, sizeof(tiling), .prepare = prepare};
