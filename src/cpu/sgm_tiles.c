#include "cpu/sgm_tiles.h"

enum {
    TILE_HEIGHT = 32,    /* with 128 disparities, a thread then keeps 512K */
    MOST_TILE_ROWS = 64, /* each has a checkpoint as wide as the image */
    LEAST_BANDS_PER_THREAD = 3,
    LEAST_TILE_HEIGHT = 8,
    /* Taller ones save no memory on any image, and their bytes could outgrow 32 bits. */
    MOST_TILE_HEIGHT = 4096
};

static tile_axis take_axis(arena *memory, const sgm_job *job, int length, int side, int breadth,
                           int front_pixels) {
    const int tiles = divide_up(length, side), lines = divide_up(breadth, front_pixels);
    const size_t bytes = round_up(front_pixels * job->cells, CACHE_LINE);
    return (tile_axis){.length = length,
                       .side = side,
                       .tiles = tiles,
                       .front_bytes = bytes,
                       .checkpoints = arena_take(memory, (uint64_t)lines * tiles, bytes)};
}

/* A block that is being cut up, or only measured if it is NULL. */
typedef struct block {
    uint8_t *bytes;
    size_t used;
} block;

static void *cut(block *from, size_t bytes) {
    uint8_t *part = from->bytes ? from->bytes + from->used : NULL;
    from->used += (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return part;
}

/* The parts lie together, with the large one last. If the small ones lay beside another thread's,
 * the processor's prefetching would pull them from core to core in every row. */
static size_t lay_out_worker(const sgm_job *job, const sgm_tiles *tiles, int planes, block memory) {
    const census_planes copy = {.stripes = job->vectors, .stripe_length = planes * STRIPE_ROOM};
    const int entries = SGM_TILE_WIDTH - 1 + job->vectors;
    const size_t row = (size_t)job->tile_pitch * job->cells;
    sgm_worker *head = cut(&memory, sizeof *head), own;
    own.room.entries = cut(&memory, entries * sizeof *own.room.entries);
    own.room.excluded = cut(&memory, row);
    own.room.candidates = cut(&memory, (size_t)copy.stripes * copy.stripe_length);
    own.room.totals = cut(&memory, row);
    own.horizontal_front = cut(&memory, tiles->x.front_bytes);
    own.vertical_front = cut(&memory, tiles->y.front_bytes);
    own.room.kept = cut(&memory, 2 * row * tiles->y.side);
    if (head) {
        *head = own;
        for (int entry = 0; entry < entries; entry++)
            own.room.entries[entry] = own.room.candidates + place_in_plane(copy, entry);
    }
    return memory.used;
}

static sgm_tiles take_tiles_of(cpu_pipeline *self, const sgm_job *job, int height) {
    const extent size = job->size;
    const int planes = CENSUS_BITS / self->kernels->plane_bits;
    sgm_tiles tiles = {0};
    tiles.x = take_axis(&self->memory, job, size.width, SGM_TILE_WIDTH, size.height, height);
    tiles.y = take_axis(&self->memory, job, size.height, height, size.width, job->tile_pitch);
    tiles.band_count = QUADRANTS * tiles_in_half(&tiles.y, 0);
    tiles.bands = arena_take(&self->memory, tiles.band_count, sizeof *tiles.bands);
    tiles.workers = cpu_take_scratch(self, lay_out_worker(job, &tiles, planes, (block){0}));
    for (int i = 0; tiles.workers.memory && i < self->threads; i++)
        lay_out_worker(job, &tiles, planes, (block){.bytes = scratch_of(tiles.workers, i)});
    return tiles;
}

static uint64_t bytes_with_tiles_of(cpu_pipeline *self, const sgm_job *job, int height) {
    const arena taken = self->memory;
    self->memory.measuring = true;
    take_tiles_of(self, job, height);
    const uint64_t bytes = self->memory.bytes;
    self->memory = taken;
    return bytes;
}

/* Gives every thread the same number of bands. A row of tiles has two. */
static int fastest_height(int image_height, int threads) {
    const int wanted = max_int(min_int(divide_up(image_height, TILE_HEIGHT), MOST_TILE_ROWS),
                               LEAST_BANDS_PER_THREAD * threads / 2);
    const int rows = round_up(wanted, threads % 2 ? threads : threads / 2);
    return min_int(max_int(divide_up(image_height, rows), LEAST_TILE_HEIGHT), image_height);
}

/* Low tiles have many checkpoints, and tall ones take much of each thread. This takes the height
 * nearest the fastest that keeps to the limit, or else the one that takes least. */
sgm_tiles cpu_take_sgm_tiles(cpu_pipeline *self, const sgm_job *job) {
    const int tallest = min_int(job->size.height, MOST_TILE_HEIGHT);
    const int fastest = fastest_height(job->size.height, self->threads);
    int best = fastest;
    uint64_t least = bytes_with_tiles_of(self, job, best);
    for (int i = 2; i < 2 * tallest && least > self->memory_limit; i++) {
        const int height = clamp_int(fastest + (i % 2 ? -i : i) / 2, 1, tallest);
        const uint64_t bytes = bytes_with_tiles_of(self, job, height);
        if (bytes < least)
            best = height, least = bytes;
    }
    return take_tiles_of(self, job, best);
}
