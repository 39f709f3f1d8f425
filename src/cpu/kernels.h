/* The inner loops of the stages, which cpu/kernels/ writes once and each instruction set compiles.
 * They start no threads and allocate nothing. */
#ifndef STEREO_CPU_KERNELS_H
#define STEREO_CPU_KERNELS_H

#include <stdbool.h>

#include "core/align.h"
#include "core/dense.h"
#include "core/history.h"
#include "core/planes.h"
#include "cpu/network.h"
#include "cpu/pool.h"
#include "cpu/sad.h"
#include "cpu/sgm.h"
#include "geometry/rig.h"

static inline winners winners_at(winners map, size_t pixel) {
    return (winners){map.disparity + pixel, map.cost + pixel};
}

/* A tile's rows lie far apart, which the processor's own prefetching does not follow. */
static inline __attribute__((always_inline)) void prefetch_bytes(const void *first, size_t count) {
    for (size_t i = 0; i + 1 < count; i += CACHE_LINE)
        __builtin_prefetch((const char *)first + i);
    __builtin_prefetch((const char *)first + count - 1);
}

/* A bit for each of 64 pixels. */
typedef struct run_word {
    uint64_t valid, starts;
} run_word;

/* The horizontal runs of linked pixels, and the regions that they form. */
typedef struct speckle_runs {
    int width, row_words;
    int range; /* in the map's units */
    int max_size;
    int16_t *map;
    run_word *words;    /* [row][row_words] */
    int32_t *first_run; /* for each row; its other runs have the numbers that follow */
    int32_t *parents;   /* for each run: another of its region, or minus the region's size */
} speckle_runs;

/* Writes the cell whose first pixel is (left, top), to `out` and the rows below it. */
typedef void cell_rectifier(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                            size_t stride);

/* The same pixel by pixel, for cells that vectors do not suit and for interleaved channels. */
cell_rectifier rectify_cell_scalar;
uint8_t rectify_pixel(const mesh *view, raw_image raw, int x, int y);

typedef struct cpu_kernels {
    const char *name;
    int vector_bytes;
    int plane_bits; /* of a descriptor that a lane compares at once */
    cell_rectifier *rectify_cell;
    /* The vertical Sobel gradient, clipped and raised as the prefilter does with the horizontal. */
    void (*gradient_row)(const uint8_t *above, const uint8_t *below, int width, uint8_t *out);
    /* Of a patch against `count` neighbouring places, at least 1, in strips of that width. Reads up
     * to a vector beyond them. */
    int (*lowest_patch_cost)(const uint8_t *patch, const uint8_t *places, int count, int width);
    void (*prefilter_row)(extent size, grey_image image, int y, int cap, uint8_t *filtered);
    void (*mirror_row)(const uint8_t *row, int width, uint8_t *mirrored);
    /* `room` has sad_tile_bytes, for columns and disparities that are rounded up to vectors. If the
     * tile `resumes`, it is as the tile above left it. */
    void (*sad_tile)(const sad_job *job, span columns, span rows, bool resumes, void *room);
    /* Writes whole vectors, to CENSUS_BYTES planes. */
    void (*census_row)(const census_window *window, int width, uint8_t *planes, size_t stride);
    /* From such planes of the right view to row y of the candidates. */
    void (*candidate_row)(int width, int min_disparity, const uint8_t *planes, size_t stride,
                          census_planes candidates, int y);
    /* Takes the inward paths across the tile. If `keeps`, the room is then ready for the next. */
    void (*tile_inwards)(const sgm_job *job, const sgm_tile *tile, bool keeps);
    /* Takes the outward paths across it, and selects. */
    void (*tile_outwards)(const sgm_job *job, const sgm_tile *tile);
    /* `room` holds three rows. */
    void (*lr_check_row)(int width, int tolerance, int16_t *disparity, const uint32_t *cost,
                         uint32_t *room);
    /* All of the screen but the mask. */
    void (*screen_row)(const stereo_params *params, const uint8_t *row, int width, int16_t *map);
    /* The mask's bytes lie `step` apart. `confidence` may be NULL. */
    void (*drop_masked)(const uint8_t *mask, size_t step, int width, int16_t *map,
                        uint8_t *confidence);
    /* Finds the regions of a slice, as if there were no other rows. */
    void (*label_regions)(const speckle_runs *runs, span rows);
    /* Unites those of the slice that starts at row y with the one above, beside other seams. */
    void (*join_seam)(const speckle_runs *runs, int y);
    void (*erase_speckles)(const speckle_runs *runs, int y);
    /* `map` is row y alone. `room` holds a row of bytes, and TEMPORAL_RADIUS more at each end. */
    void (*temporal_row)(const history *kept, grey_image left, int y, int16_t *map, uint8_t *room);
    void (*median_row)(extent size, grey_image left, dense_maps maps, int spacing, int y,
                       int16_t *out);
    void (*confidence_row)(extent size, dense_maps maps, int y, uint8_t *out);
    void (*float_row)(const int16_t *map, int width, float *out);
    int feature_offset; /* the convolutions multiply features that are raised by this */
    layer_kernel *layer_rows[LAYER_KINDS];
    /* From descriptors as words to CENSUS_BYTES planes. */
    void (*split_bytes)(const uint32_t *words, int width, uint8_t *planes, size_t stride);
} cpu_kernels;

extern const cpu_kernels AVX512_KERNELS, AVX2_KERNELS, NEON_KERNELS, PORTABLE_KERNELS;

/* The instruction sets that this processor has, best first; NULL after the last. */
const cpu_kernels *cpu_kernels_at(int rank);

/* The one of that name, or the best if it is NULL. */
stereo_status cpu_kernels_choose(const char *name, const cpu_kernels **chosen, stereo_error *error);

#endif
