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
#include <time.h>

#include "core/clock.h"
#include "core/penalties.h"
#include "cpu/sgm_tiles.h"

#define FIRST_PASS_SHARE 0.3 /* of the time, roughly */

/* Longer than a tile takes. A band that is later than that is held up, by a progress callback or a
 * CPU quota, so those behind it sleep. */
static const double SPIN_MS = 2;
static const struct timespec NAP = {.tv_nsec = 200000};

typedef struct sgm_state {
    sgm_job job;
    sgm_tiles tiles;
    bool is_second_pass;
} sgm_state;

static sgm_state *state_of(const cpu_pipeline *self) {
    return cpu_state(self);
}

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

static void prepare(cpu_pipeline *self) {
    sgm_job *job = &state_of(self)->job;
    job->size = self->size;
    job->params = self->params;
    job->left = self->descriptors;
    job->candidates = self->candidates;
    job->vectors = self->candidates.stripes;
    job->cells = job->vectors * self->kernels->vector_bytes;
    job->tile_pitch = min_int(round_up(self->size.width, SGM_BATCH), SGM_TILE_WIDTH);
    job->out = self->measured;
    fill_tables(job, self->kernels->vector_bytes);
}

static void take_tiles(cpu_pipeline *self) {
    state_of(self)->tiles = cpu_take_sgm_tiles(self, &state_of(self)->job);
}

/* A tile's place on one axis. */
typedef struct tile_place {
    int half;
    int depth; /* the tiles between it and the edge */
} tile_place;

static int tile_number(const tile_axis *axis, tile_place place) {
    return place.half ? axis->tiles - 1 - place.depth : place.depth;
}

static uint8_t *checkpoint(const tile_axis *axis, int line, tile_place place) {
    const size_t number = (size_t)line * axis->tiles + tile_number(axis, place);
    return axis->checkpoints + number * axis->front_bytes;
}

/* The first pass works on a copy of a tile's checkpoint, in the place of the next. */
static uint8_t *start_first_pass(const tile_axis *axis, int line, tile_place place) {
    const tile_place next = place.depth + 1 < tiles_in_half(axis, place.half)
                                ? (tile_place){place.half, place.depth + 1}
                                : (tile_place){!place.half, 0};
    uint8_t *front = checkpoint(axis, line, next);
    if (place.depth == 0)
        return memset(front, 0, axis->front_bytes);
    return memcpy(front, checkpoint(axis, line, place), axis->front_bytes);
}

/* The second pass uses the checkpoint up. */
static uint8_t *start_second_pass(const tile_axis *axis, int line, tile_place place,
                                  uint8_t *spare) {
    if (axis->tiles == 1) /* the outward paths start here too */
        memset(checkpoint(axis, line, place), 0, axis->front_bytes);
    return place.depth ? checkpoint(axis, line, place) : memset(spare, 0, axis->front_bytes);
}

static tile_paths start_paths(const sgm_state *own, const tile_axis *axis, int line,
                              tile_place place, uint8_t *spare) {
    const int begin = tile_number(axis, place) * axis->side;
    uint8_t *inward = own->is_second_pass ? start_second_pass(axis, line, place, spare)
                                          : start_first_pass(axis, line, place);
    uint8_t *outward = checkpoint(axis, line, (tile_place){place.half, 0});
    return (tile_paths){.pixels = {begin, min_int(begin + axis->side, axis->length)},
                        .inwards = place.half ? -1 : +1,
                        .inward = inward,
                        .outward = outward};
}

static sgm_tile start_tile(const sgm_state *own, tile_place x, tile_place y, int worker) {
    const sgm_tiles *tiles = &own->tiles;
    const sgm_worker *mine = scratch_of(tiles->workers, worker);
    const int column = tile_number(&tiles->x, x), row = tile_number(&tiles->y, y);
    return (sgm_tile){.horizontal = start_paths(own, &tiles->x, row, x, mine->horizontal_front),
                      .vertical = start_paths(own, &tiles->y, column, y, mine->vertical_front),
                      .room = mine->room};
}

/* The i-th tile of a half, in the order of this pass. */
static tile_place place_in_pass(const sgm_state *own, const tile_axis *axis, int half, int i) {
    return (tile_place){half, own->is_second_pass ? tiles_in_half(axis, half) - 1 - i : i};
}

/* Waits until the band before this one has done its i-th tile. Tasks start in order, so that band
 * is under way. False if the frame is cancelled. */
static bool follow_band(const cpu_pipeline *self, int band, int i) {
    const band_progress *bands = state_of(self)->tiles.bands;
    const double start = now_ms();
    while (band >= QUADRANTS && bands[band - QUADRANTS].tiles_done <= i && !self->cancelled)
        if (now_ms() - start < SPIN_MS)
            sched_yield();
        else
            nanosleep(&NAP, NULL);
    return !self->cancelled;
}

static double share_before(const sgm_state *own, int band) {
    const double share = (double)band / own->tiles.band_count;
    return own->is_second_pass ? FIRST_PASS_SHARE + (1 - FIRST_PASS_SHARE) * share
                               : FIRST_PASS_SHARE * share;
}

/* The quadrants take turns, so that up to four threads seldom wait. */
static void cross_band(void *context, int band, int worker) {
    cpu_pipeline *self = context;
    const sgm_state *own = state_of(self);
    const sgm_tiles *tiles = &own->tiles;
    const int half_x = band % 2, half_y = band / 2 % 2, rank = band / QUADRANTS;
    if (rank >= tiles_in_half(&tiles->y, half_y) ||
        !cpu_goes_on(self, worker, share_before(own, band)))
        return;
    const tile_place y = place_in_pass(own, &tiles->y, half_y, rank);
    for (int i = 0; i < tiles_in_half(&tiles->x, half_x); i++) {
        if (!own->is_second_pass && !follow_band(self, band, i))
            return;
        const sgm_tile tile = start_tile(own, place_in_pass(own, &tiles->x, half_x, i), y, worker);
        self->kernels->tile_inwards(&own->job, &tile, own->is_second_pass);
        if (own->is_second_pass) {
            if (!follow_band(self, band, i))
                return;
            self->kernels->tile_outwards(&own->job, &tile);
        }
        tiles->bands[band].tiles_done = i + 1;
    }
}

static void run_pass(cpu_pipeline *self, bool is_second) {
    sgm_state *own = state_of(self);
    own->is_second_pass = is_second;
    for (int band = 0; band < own->tiles.band_count; band++)
        atomic_init(&own->tiles.bands[band].tiles_done, 0);
    pool_run(self->pool, own->tiles.band_count, cross_band, self);
}

static void run(cpu_pipeline *self) {
    state_of(self)->job.image = self->left;
    run_pass(self, false);
    run_pass(self, true);
}

const cpu_stage CPU_SGM = {run, sizeof(sgm_state), prepare, take_tiles};
