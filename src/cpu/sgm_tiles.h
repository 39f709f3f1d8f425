/* How semi-global matching cuts the image into tiles, and its memory. */
#ifndef STEREO_CPU_SGM_TILES_H
#define STEREO_CPU_SGM_TILES_H

#include "cpu/pipeline.h"

enum {
    QUADRANTS = 4
};

/* The x or the y axis, and the paths that run along it. */
typedef struct tile_axis {
    int length, side; /* of the image, and of a tile */
    int tiles;
    size_t front_bytes;
    /* [line across the axis][tile]. A tile at the edge needs none, so its place holds the outward
     * paths of its half of the axis. */
    uint8_t *checkpoints;
} tile_axis;

/* The head of a thread's scratch memory, which points into the rest. */
typedef struct sgm_worker {
    sgm_room room;
    uint8_t *horizontal_front, *vertical_front; /* for the inward paths of a tile at the edge */
} sgm_worker;

typedef struct band_progress {
    _Alignas(CACHE_LINE) atomic_int tiles_done;
} band_progress;

typedef struct sgm_tiles {
    tile_axis x, y;
    scratch workers;
    int band_count; /* in the half that has one row of tiles less, two are empty */
    band_progress *bands;
} sgm_tiles;

/* Half 0 has the middle one of an odd number. */
static inline int tiles_in_half(const tile_axis *axis, int half) {
    return (axis->tiles + !half) / 2;
}

/* Takes from what the other stages have left of the limit. */
sgm_tiles cpu_take_sgm_tiles(cpu_pipeline *self, const sgm_job *job);

#endif
