/* Semi-global matching in tiles that stay in a core's own cache.
 *
 * The image has four quadrants. In each, two paths lead inwards, to the centre, and two outwards.
 * The first pass takes the inward paths from the corners to the centre, and leaves a checkpoint of
 * each where it enters a tile. What arrives from one quadrant is an outward path of the next. The
 * second pass carries those on, back to the corners. In each tile it first runs the inward paths
 * again from their checkpoints, so that it has all four there and can select.
 *
 * That computes the costs and two paths twice, but only the checkpoints leave the cache.
 *
 * A task is a band: one row of a quadrant's tiles. It keeps a tile behind the band before it. */
#include <sched.h>
#include <stdlib.h>

#include "core/penalties.h"
#include "cpu/pipeline.h"

#define FIRST_PASS_SHARE 0.3 /* of the time, roughly */

enum {
    QUADRANTS = 4,
    BATCH_PIXELS = 16, /* the most whose minima are found together */
    TILE_HEIGHT = 32,
    LEAST_TILE_HEIGHT = 8, /* for the sake of threads */
    MOST_TILE_ROWS = 64    /* for the sake of memory */
};

/* The x or the y axis, and the paths that run along it. */
typedef struct axis {
    int length, side; /* of the image, and of a tile */
    int tiles, lines; /* along the axis, and across it */
    int front_pixels;
    size_t front_bytes;
    /* [line][tile]. A tile at the edge needs none, so it holds its half's outward paths. */
    uint8_t *checkpoints;
    scratch edge_fronts; /* for the inward paths of such tiles */
} axis;

typedef struct band_progress {
    _Alignas(CACHE_LINE) atomic_int tiles_done;
} band_progress;

typedef struct sgm_state {
    sgm_job job;
    axis x, y;
    scratch candidates, entries, kept, excluded, totals; /* see sgm_room */
    band_progress *bands;
    bool is_second_pass;
} sgm_state;

static sgm_state *state_of(const cpu_pipeline *self) {
    return cpu_state(self);
}

/* ---- Memory ---- */

static void fill_tables(sgm_job *job, int lanes) {
    const penalty_table table = penalties_for(job->params);
    for (int step = 0; step <= UINT8_MAX; step++)
        job->penalties[step] = (spread_penalty){table.at_step[step].p1 * 0x01010101U,
                                                table.at_step[step].p2 * 0x01010101U};
    for (int index = 0; index < job->cells; index++) {
        const int cell = index % job->vectors * lanes + index / job->vectors;
        job->cell_of[index + 1] = (uint16_t)cell;
        job->index_of[cell] = (uint16_t)index;
        job->padding[cell] = index < job->params->disparities ? 0 : BEYOND_RANGE;
    }
    job->cell_of[0] = job->cell_of[1];
    job->cell_of[job->cells + 1] = job->cell_of[job->cells];
}

static void take_candidates(cpu_pipeline *self) {
    sgm_state *own = state_of(self);
    const int stripes = own->job.vectors, entries = SGM_TILE_WIDTH - 1 + stripes;
    const census_planes layout = {
        .stripes = stripes, .stripe_length = CENSUS_BITS / self->kernels->plane_bits * STRIPE_ROOM};
    own->candidates = cpu_take_scratch(self, (size_t)stripes * layout.stripe_length);
    own->entries = cpu_take_scratch(self, entries * sizeof(uint8_t *));
    if (!own->candidates.memory || !own->entries.memory)
        return;
    for (int worker = 0; worker < self->threads; worker++) {
        const uint8_t *first = scratch_of(own->candidates, worker);
        const uint8_t **places = scratch_of(own->entries, worker);
        for (int entry = 0; entry < entries; entry++)
            places[entry] = first + place_in_plane(layout, entry);
    }
}

static void prepare(cpu_pipeline *self) {
    sgm_state *own = state_of(self);
    sgm_job *job = &own->job;
    job->size = self->size;
    job->params = self->params;
    job->left = self->descriptors;
    job->candidates = self->candidates;
    job->vectors = self->candidates.stripes;
    job->cells = job->vectors * self->kernels->vector_bytes;
    job->tile_pitch = min_int(round_up(self->size.width, BATCH_PIXELS), SGM_TILE_WIDTH);
    job->out = self->measured;
    fill_tables(job, self->kernels->vector_bytes);
    take_candidates(self);
    own->excluded = cpu_take_scratch(self, (size_t)job->tile_pitch * job->cells);
    own->totals = cpu_take_scratch(self, (size_t)job->tile_pitch * job->cells);
}

static axis take_axis(cpu_pipeline *self, int length, int side, int breadth, int front_pixels) {
    const int pixel_bytes = state_of(self)->job.cells + (int)sizeof(uint32_t);
    axis made = {.length = length,
                 .side = side,
                 .tiles = divide_up(length, side),
                 .lines = divide_up(breadth, front_pixels),
                 .front_pixels = front_pixels,
                 .front_bytes = round_up(front_pixels * pixel_bytes, CACHE_LINE)};
    made.checkpoints =
        arena_take(&self->memory, (uint64_t)made.lines * made.tiles, made.front_bytes);
    made.edge_fronts = cpu_take_scratch(self, made.front_bytes);
    return made;
}

/* Half 0 has the middle one of an odd number. */
static int tiles_in_half(const axis *along, int half) {
    return (along->tiles + !half) / 2;
}

static int band_count(const sgm_state *own) {
    return QUADRANTS * tiles_in_half(&own->y, 0);
}

static void take_tiles_of(cpu_pipeline *self, int height) {
    sgm_state *own = state_of(self);
    const int pitch = own->job.tile_pitch;
    own->x = take_axis(self, self->size.width, SGM_TILE_WIDTH, self->size.height, height);
    own->y = take_axis(self, self->size.height, height, self->size.width, pitch);
    own->kept = cpu_take_scratch(self, (size_t)height * pitch * 2 * own->job.cells);
    own->bands = arena_take(&self->memory, band_count(own), sizeof(band_progress));
}

static uint64_t bytes_with_tiles_of(cpu_pipeline *self, int height) {
    const arena taken = self->memory;
    self->memory.measuring = true;
    take_tiles_of(self, height);
    const uint64_t bytes = self->memory.bytes;
    self->memory = taken;
    return bytes;
}

/* Gives every thread as many bands: a row of tiles has two. */
static int fastest_tile_height(int image_height, int threads) {
    const int rows = min_int(divide_up(image_height, TILE_HEIGHT), MOST_TILE_ROWS);
    const int height = divide_up(image_height, round_up(rows, threads % 2 ? threads : threads / 2));
    return min_int(max_int(height, LEAST_TILE_HEIGHT), image_height);
}

/* Low tiles have many checkpoints, and tall ones take much of each thread. This takes the height
 * nearest the fastest that keeps to the limit, or else the one that takes least. */
static void take_tiles(cpu_pipeline *self) {
    const int fastest = fastest_tile_height(self->size.height, self->threads);
    int best = fastest;
    uint64_t least = bytes_with_tiles_of(self, best);
    for (int i = 2; i < 2 * self->size.height && least > self->memory_limit; i++) {
        const int height = clamp_int(fastest + (i % 2 ? -i : i) / 2, 1, self->size.height);
        const uint64_t bytes = bytes_with_tiles_of(self, height);
        if (bytes < least)
            best = height, least = bytes;
    }
    take_tiles_of(self, best);
}

/* ---- The passes ---- */

/* A tile's place on one axis. */
typedef struct tile_place {
    int half;
    int depth; /* the tiles between it and the edge */
} tile_place;

static int tile_number(const axis *along, tile_place place) {
    return place.half ? along->tiles - 1 - place.depth : place.depth;
}

static uint8_t *checkpoint(const axis *along, int line, tile_place place) {
    const size_t number = (size_t)line * along->tiles + tile_number(along, place);
    return along->checkpoints + number * along->front_bytes;
}

static path_front front_in(const axis *along, uint8_t *bytes) {
    return (path_front){bytes, (uint32_t *)(bytes + along->front_bytes) - along->front_pixels};
}

/* The first pass works on a copy of a tile's checkpoint, in the place of the next. */
static uint8_t *start_first_pass(const axis *along, int line, tile_place place) {
    const tile_place next = place.depth + 1 < tiles_in_half(along, place.half)
                                ? (tile_place){place.half, place.depth + 1}
                                : (tile_place){!place.half, 0};
    uint8_t *front = checkpoint(along, line, next);
    if (place.depth == 0)
        return memset(front, 0, along->front_bytes);
    return memcpy(front, checkpoint(along, line, place), along->front_bytes);
}

/* The second pass uses the checkpoint up. */
static uint8_t *start_second_pass(const axis *along, int line, tile_place place, int worker) {
    if (along->tiles == 1) /* the outward paths start here too */
        memset(checkpoint(along, line, place), 0, along->front_bytes);
    if (place.depth == 0)
        return memset(scratch_of(along->edge_fronts, worker), 0, along->front_bytes);
    return checkpoint(along, line, place);
}

static tile_paths start_paths(const sgm_state *own, const axis *along, int line, tile_place place,
                              int worker) {
    const int begin = tile_number(along, place) * along->side;
    uint8_t *inward = own->is_second_pass ? start_second_pass(along, line, place, worker)
                                          : start_first_pass(along, line, place);
    uint8_t *outward = checkpoint(along, line, (tile_place){place.half, 0});
    return (tile_paths){.pixels = {begin, min_int(begin + along->side, along->length)},
                        .inwards = place.half ? -1 : +1,
                        .inward = front_in(along, inward),
                        .outward = front_in(along, outward)};
}

static void cross_tile(const cpu_pipeline *self, tile_place x, tile_place y, int worker) {
    const sgm_state *own = state_of(self);
    const sgm_tile tile = {
        .horizontal = start_paths(own, &own->x, tile_number(&own->y, y), x, worker),
        .vertical = start_paths(own, &own->y, tile_number(&own->x, x), y, worker),
        .room = {scratch_of(own->candidates, worker), scratch_of(own->entries, worker),
                 scratch_of(own->kept, worker), scratch_of(own->excluded, worker),
                 scratch_of(own->totals, worker)}};
    if (own->is_second_pass)
        self->kernels->finish_tile(&own->job, &tile);
    else
        self->kernels->approach_tile(&own->job, &tile);
}

/* The i-th tile of a half, in the order of this pass. */
static tile_place place_in_pass(const sgm_state *own, const axis *along, int half, int i) {
    return (tile_place){half, own->is_second_pass ? tiles_in_half(along, half) - 1 - i : i};
}

/* Tasks start in order, so that band is under way, and the wait is short. False if cancelled. */
static bool wait_for_tile(const cpu_pipeline *self, int band, int tile) {
    while (state_of(self)->bands[band].tiles_done <= tile && !self->cancelled)
        sched_yield();
    return !self->cancelled;
}

static double share_before(const sgm_state *own, int band) {
    const double share = (double)band / band_count(own);
    return own->is_second_pass ? FIRST_PASS_SHARE + (1 - FIRST_PASS_SHARE) * share
                               : FIRST_PASS_SHARE * share;
}

/* The quadrants take turns, so that up to four threads seldom wait. */
static void cross_band(void *context, int band, int worker) {
    cpu_pipeline *self = context;
    const sgm_state *own = state_of(self);
    const int half_x = band % 2, half_y = band / 2 % 2, rank = band / QUADRANTS;
    if (rank >= tiles_in_half(&own->y, half_y) ||
        !cpu_goes_on(self, worker, share_before(own, band)))
        return;
    const tile_place y = place_in_pass(own, &own->y, half_y, rank);
    for (int i = 0; i < tiles_in_half(&own->x, half_x); i++) {
        if (rank > 0 && !wait_for_tile(self, band - QUADRANTS, i))
            return;
        cross_tile(self, place_in_pass(own, &own->x, half_x, i), y, worker);
        own->bands[band].tiles_done = i + 1;
    }
}

static void run_pass(cpu_pipeline *self, bool is_second) {
    sgm_state *own = state_of(self);
    own->is_second_pass = is_second;
    for (int band = 0; band < band_count(own); band++)
        atomic_init(&own->bands[band].tiles_done, 0);
    pool_run(self->pool, band_count(own), cross_band, self);
}

static void run(cpu_pipeline *self) {
    state_of(self)->job.image = self->left;
    run_pass(self, false);
    run_pass(self, true);
}

const cpu_stage CPU_SGM = {run, sizeof(sgm_state), prepare, take_tiles};
