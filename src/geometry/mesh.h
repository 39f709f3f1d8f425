/* A view's rectification map, in fixed point: where each of its pixels lies in the raw image.
 *
 * Only control points are stored, at the corners of each 8x8 cell: a sixteenth of an image's bytes
 * for each coordinate, so the map stays in cache. Lenses bend too gently for the straight lines
 * between corners to be off by more than a few hundredths of a pixel. */
#ifndef STEREO_GEOMETRY_MESH_H
#define STEREO_GEOMETRY_MESH_H

#include <stereo/geometry.h>

#include "core/arena.h"
#include "core/planes.h"
#include "geometry/lens.h"

enum {
    MESH_CELL = 8,
    MESH_FRACTION_BITS = 6,
    MESH_PIXEL = 1 << MESH_FRACTION_BITS
};

/* A place in the raw image, in units of which a pixel has MESH_PIXEL. */
typedef struct mesh_point {
    int32_t x, y;
} mesh_point;

/* The pixels of a row that come from inside the raw image: two runs, each from `start` up to but
 * not including `end`. An edge that bows inwards cuts a row in two. */
typedef struct row_runs {
    uint16_t start, end, second_start, second_end;
} row_runs;

typedef struct mesh {
    int width, height; /* of the view */
    int raw_width, raw_height;
    int columns, rows;       /* of corners */
    bool warps;              /* false if it only copies, crops or transposes */
    bool is_whole, is_empty; /* all of its pixels are inside, or none */
    mesh_point *corners;
    row_runs *inside;
} mesh;

/* Takes a complete calibration, and the part of its rectified view that is wanted. Fails only for
 * lack of memory. */
bool mesh_build(mesh *self, const stereo_calibration *calibration, int camera,
                stereo_rectangle window, bool transposed, arena *memory);

/* Where each place of a rectified view lies in the raw image; false if the camera cannot see it. */
typedef struct mesh_mapping {
    extent raw_size;
    bool (*locate)(const void *context, image_point place, image_point *pixel);
    const void *context;
} mesh_mapping;

/* The same for any smooth mapping. */
bool mesh_build_mapped(mesh *self, const mesh_mapping *mapping, stereo_rectangle window,
                       bool transposed, arena *memory);

static inline bool is_inside(row_runs runs, int x) {
    return (x >= runs.start && x < runs.end) || (x >= runs.second_start && x < runs.second_end);
}

/* The top left corner of the pixel's cell. */
static inline const mesh_point *mesh_cell(const mesh *self, int x, int y) {
    return self->corners + (size_t)(y / MESH_CELL) * self->columns + x / MESH_CELL;
}

/* Bilinear between the cell's corners; halves round up. */
static inline mesh_point mesh_source(const mesh *self, int x, int y) {
    const mesh_point *above = mesh_cell(self, x, y), *below = above + self->columns;
    const int right = x % MESH_CELL, left = MESH_CELL - right;
    const int down = y % MESH_CELL, up = MESH_CELL - down;
    const int sum_x = (above[0].x * left + above[1].x * right) * up +
                      (below[0].x * left + below[1].x * right) * down;
    const int sum_y = (above[0].y * left + above[1].y * right) * up +
                      (below[0].y * left + below[1].y * right) * down;
    return (mesh_point){(sum_x + 32) >> 6, (sum_y + 32) >> 6};
}

#endif
