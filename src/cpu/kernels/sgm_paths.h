/* The recurrence, for a horizontal and a vertical path together, along one row of a tile.
 *
 * Cells are striped. No path cost reaches BEYOND_RANGE, which is added to the cells that pad a
 * pixel to whole vectors and stands in for the neighbours of the range's ends, so nothing
 * saturates, and two paths' sum fits in a byte. A path that starts from zeros has L = C, as it must
 * at an edge.
 *
 * The horizontal path stays in registers and waits for each pixel's minimum, while the costs and
 * the vertical path fill the time. */
#ifndef STEREO_CPU_KERNELS_SGM_PATHS_H
#define STEREO_CPU_KERNELS_SGM_PATHS_H

#include "cpu/kernels/sgm_costs.h"

/* Takes a path one pixel on. */
INLINE void step(u8v *cells, const spread_penalty *change, const u8v *costs, int vectors) {
    const u8v lowest = lowest8(lowest_lanes(cells, vectors));
    const u8v p1 = (u8v)splat32(change->p1), p2 = (u8v)splat32(change->p2);
    const u8v beyond = splat8(BEYOND_RANGE), after_last = lanes_after(cells[0], beyond);
    u8v previous = lanes_before(beyond, cells[vectors - 1]);
    EACH_VECTOR (v, vectors) {
        const u8v current = cells[v], next = v + 1 < vectors ? cells[v + 1] : after_last;
        const u8v slide = min8(previous, next) + p1;
        cells[v] = costs[v] + min8(min8(current, slide) - lowest, p2);
        previous = current;
    }
}

/* The steps in intensity that lead to each pixel of the row. */
typedef struct row_notes {
    uint8_t horizontal_steps[SGM_TILE_WIDTH], vertical_steps[SGM_TILE_WIDTH];
} row_notes;

/* Two paths on their way along a row. */
typedef struct path_pair {
    int count, first, direction; /* of the row's pixels */
    const spread_penalty *penalties;
    u8v *vertical, *horizontal_home;
    u8v horizontal[MAX_VECTORS];
} path_pair;

INLINE void measure_steps(const uint8_t *here, const uint8_t *before, span pixels,
                          uint8_t *restrict steps) {
    for (int x = pixels.begin; x < pixels.end; x++) {
        const uint8_t a = here[x], b = before[x];
        steps[x] = (uint8_t)((a > b ? a : b) - (a < b ? a : b));
    }
}

/* A path's first pixel gets a step of 0, which has no effect. */
NOINLINE void note_steps(const sgm_job *job, span columns, int y, int dx, int dy,
                         row_notes *notes) {
    const ptrdiff_t stride = (ptrdiff_t)job->image.stride;
    const uint8_t *here = job->image.pixels + y * stride + columns.begin;
    const int count = length_of(columns), y_before = clamp_int(y - dy, 0, job->size.height - 1);
    const span later = {dx > 0 && columns.begin == 0,
                        count - (dx < 0 && columns.end == job->size.width)};
    notes->horizontal_steps[0] = notes->horizontal_steps[count - 1] = 0;
    measure_steps(here, here - dx, later, notes->horizontal_steps);
    measure_steps(here, here + (y_before - y) * stride, (span){0, count}, notes->vertical_steps);
}

INLINE void begin_row(const sgm_job *job, const sgm_tile *tile, int row, bool outward,
                      path_pair *paths, row_notes *notes, int vectors) {
    const int sign = outward ? -1 : +1;
    u8v *front = outward ? tile->horizontal.outward : tile->horizontal.inward;
    paths->count = length_of(tile->horizontal.pixels);
    paths->direction = sign * tile->horizontal.inwards;
    paths->first = paths->direction > 0 ? 0 : paths->count - 1;
    paths->penalties = job->penalties;
    paths->vertical = outward ? tile->vertical.outward : tile->vertical.inward;
    note_steps(job, tile->horizontal.pixels, tile->vertical.pixels.begin + row, paths->direction,
               sign * tile->vertical.inwards, notes);
    paths->horizontal_home = front + row * vectors;
    EACH_VECTOR (v, vectors)
        paths->horizontal[v] = paths->horizontal_home[v];
}

/* Takes both paths on to pixel x, and leaves their sum in `sums`. */
INLINE void step_both(path_pair *paths, const row_notes *notes, ptrdiff_t x,
                      const u8v *restrict costs, u8v *restrict sums, int vectors) {
    u8v *vertical = paths->vertical + x * vectors;
    step(paths->horizontal, paths->penalties + notes->horizontal_steps[x], costs, vectors);
    step(vertical, paths->penalties + notes->vertical_steps[x], costs, vectors);
    if (sums)
        EACH_VECTOR (v, vectors)
            sums[v] = paths->horizontal[v] + vertical[v];
}

INLINE void end_row(const path_pair *paths, int vectors) {
    EACH_VECTOR (v, vectors)
        paths->horizontal_home[v] = paths->horizontal[v];
}

INLINE u8v *kept_row(const sgm_job *job, const sgm_tile *tile, int row) {
    return (u8v *)tile->room.kept + (size_t)row * job->tile_pitch * 2 * job->vectors;
}

/* Computes the costs and the inward paths. If `keeps`, both are stored for walk_outwards. */
INLINE void walk_inwards(const sgm_job *job, const sgm_tile *tile, int row, bool keeps,
                         int vectors) {
    const int y = tile->vertical.pixels.begin + row;
    const bool is_padded = job->cells > job->params->disparities;
    row_descriptors own;
    row_notes notes;
    path_pair paths;
    copy_descriptors(job, tile, y, &own, vectors);
    prefetch_descriptors(job, tile, clamp_int(y + tile->vertical.inwards, 0, job->size.height - 1),
                         vectors);
    begin_row(job, tile, row, false, &paths, &notes, vectors);
    const uint8_t *const *entries = tile->room.entries + paths.count - 1;
    u8v *kept = kept_row(job, tile, row);
    for (ptrdiff_t x = paths.first; (size_t)x < (size_t)paths.count; x += paths.direction) {
        u8v costs[MAX_VECTORS], *pixel = kept + x * 2 * vectors;
        compute_costs(&own, x, entries - x, costs, vectors);
        if (is_padded)
            EACH_VECTOR (v, vectors)
                costs[v] |= load8(job->padding + v * LANES8);
        if (keeps)
            EACH_VECTOR (v, vectors)
                pixel[v] = costs[v];
        step_both(&paths, &notes, x, costs, keeps ? pixel + vectors : NULL, vectors);
    }
    end_row(&paths, vectors);
}

/* Replaces the kept costs with the outward paths' sum. Leaves the totals in the room, and each
 * lane's lowest in `lanes`. */
INLINE void walk_outwards(const sgm_job *job, const sgm_tile *tile, int row, bool excludes,
                          u8v *lanes, int vectors) {
    row_notes notes;
    path_pair paths;
    begin_row(job, tile, row, true, &paths, &notes, vectors);
    u8v *kept = kept_row(job, tile, row), *totals = tile->room.totals;
    const u8v *excluded = tile->room.excluded;
    for (ptrdiff_t x = paths.first; (size_t)x < (size_t)paths.count; x += paths.direction) {
        u8v sums[MAX_VECTORS], *pixel = kept + x * 2 * vectors;
        step_both(&paths, &notes, x, pixel, sums, vectors);
        EACH_VECTOR (v, vectors) {
            pixel[v] = sums[v];
            sums[v] = add_saturating8(sums[v], pixel[vectors + v]);
        }
        if (excludes)
            EACH_VECTOR (v, vectors)
                sums[v] |= excluded[x * vectors + v];
        EACH_VECTOR (v, vectors)
            totals[x * vectors + v] = sums[v];
        lanes[x] = lowest_lanes(sums, vectors);
    }
    end_row(&paths, vectors);
}

#endif
