/* The inner loops of the stages, which cpu/kernels/ writes once and each instruction set compiles.
 * They start no threads and allocate nothing. */
#ifndef STEREO_CPU_KERNELS_H
#define STEREO_CPU_KERNELS_H

#include <stdbool.h>

#include "core/integer.h"
#include "cpu/pool.h"
#include "reference/rectify.h"
#include "reference/reference.h"

static inline winners winners_at(winners map, size_t pixel) {
    return (winners){map.disparity + pixel, map.cost + pixel};
}

typedef struct padded_image {
    uint8_t *pixels; /* pixel (0, 0); each row goes on for a window's radius at both ends */
    size_t stride;
} padded_image;

enum {
    MAX_TILE_COLUMNS = 256,
    /* Matching reads this far beyond a padded image, for disparities that do not compete. */
    IMAGE_SLACK = MAX_TILE_COLUMNS + 256
};

typedef struct sad_job {
    extent size;
    const stereo_params *params;
    padded_image left, mirrored_right;
    bool wide; /* costs take 32 bits, not 16 */
    winners out;
} sad_job;

/* The horizontal runs of linked pixels, and the regions that they form. */
typedef struct speckle_runs {
    int width, row_words;
    int range; /* in the map's units */
    int16_t *map;
    uint64_t *starts;   /* for each row, a bit for each pixel but the first that starts a run */
    int32_t *first_run; /* for each row; its other runs have the numbers that follow */
    int32_t *parents;   /* for each run: another of its region, or minus the region's size */
} speckle_runs;

typedef struct cpu_kernels {
    const char *name;
    int vector_bytes;
    cell_rectifier *rectify_cell;
    /* `rows` are the one above, the row itself and the one below. */
    void (*prefilter_row)(const uint8_t *const rows[3], int width, int cap, uint8_t *filtered);
    void (*mirror_row)(const uint8_t *row, int width, uint8_t *mirrored);
    /* `costs` has room for the columns, rounded up to vectors and then to windows, times the disparities, rounded up
     * to vectors of 16-bit lanes, and for one vector before and after. */
    void (*sad_tile)(const sad_job *job, span columns, span rows, void *costs);
    /* `claims` has room for two rows. */
    void (*lr_check_row)(int width, int tolerance, int16_t *disparity, const uint32_t *cost,
                         uint32_t *claims);
    /* Numbers row y's runs from `first`, and returns the next free number. */
    int32_t (*find_runs)(const speckle_runs *runs, int y, int32_t first);
    /* Unites the regions of row y with those of the row above. */
    void (*join_runs)(const speckle_runs *runs, int y);
    void (*erase_speckles)(const speckle_runs *runs, int y, int max_size);
    void (*float_row)(const int16_t *map, int width, float *out);
} cpu_kernels;

extern const cpu_kernels AVX512_KERNELS, AVX2_KERNELS, NEON_KERNELS, PORTABLE_KERNELS;

/* The instruction sets that this processor has, best first; NULL after the last. */
const cpu_kernels *cpu_kernels_at(int rank);

/* The one of that name, or the best if it is NULL. */
stereo_status cpu_kernels_choose(const char *name, const cpu_kernels **chosen, stereo_error *error);

#endif
