/* Semi-global matching within one tile, row by row. cpu/sgm.c says how tiles fit together. */
#ifndef STEREO_CPU_KERNELS_SGM_H
#define STEREO_CPU_KERNELS_SGM_H

#include "cpu/kernels/sgm_paths.h"
#include "cpu/kernels/sgm_select.h"

NOINLINE void inward_row(const sgm_job *job, const sgm_tile *tile, int row) {
    WITH_VECTORS(job->vectors, walk_inwards, job, tile, row, false);
}

NOINLINE void kept_inward_row(const sgm_job *job, const sgm_tile *tile, int row) {
    WITH_VECTORS(job->vectors, walk_inwards, job, tile, row, true);
}

NOINLINE void outward_row(const sgm_job *job, const sgm_tile *tile, int row, bool excludes,
                          u8v *lanes) {
    WITH_VECTORS(job->vectors, walk_outwards, job, tile, row, excludes, lanes);
}

/* Counting from the image's edge. */
INLINE int nth_row(const sgm_tile *tile, int i) {
    return tile->vertical.inwards > 0 ? i : length_of(tile->vertical.pixels) - 1 - i;
}

/* What walk_inwards needs of a row, besides the descriptors. */
INLINE void prefetch_row(const sgm_job *job, const sgm_tile *tile, int i) {
    const int row = nth_row(tile, min_int(i, length_of(tile->vertical.pixels) - 1));
    const uint8_t *image =
        job->image.pixels + (tile->vertical.pixels.begin + row) * job->image.stride;
    prefetch_bytes(image + tile->horizontal.pixels.begin, length_of(tile->horizontal.pixels));
    prefetch_bytes((uint8_t *)tile->horizontal.inward + row * job->cells, job->cells);
}

static void tile_inwards(const sgm_job *job, const sgm_tile *tile, bool keeps) {
    for (int i = 0; i < length_of(tile->vertical.pixels); i++) {
        prefetch_row(job, tile, i + 1);
        (keeps ? kept_inward_row : inward_row)(job, tile, nth_row(tile, i));
    }
}

static void tile_outwards(const sgm_job *job, const sgm_tile *tile) {
    const span columns = tile->horizontal.pixels, rows = tile->vertical.pixels;
    row_picks picks = {0};
    const bool excludes = find_competitors(job, columns, &picks);
    if (excludes)
        mark_excluded(job, &picks, tile->room.excluded);
    for (int i = length_of(rows) - 1; i >= 0; i--) {
        const int row = nth_row(tile, i);
        const winners out =
            winners_at(job->out, (size_t)(rows.begin + row) * job->size.width + columns.begin);
        prefetch_bytes(out.disparity, picks.count * sizeof *out.disparity);
        prefetch_bytes(out.cost, picks.count * sizeof *out.cost);
        outward_row(job, tile, row, excludes, picks.lanes);
        select_row(job, &tile->room, (const uint8_t *)kept_row(job, tile, row), &picks, out);
    }
}

#endif
