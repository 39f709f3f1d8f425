#include "geometry/mesh.h"

#include "core/integer.h"

/* Corners further out than this are pulled in, so that sums of them fit 32 bits. */
#define FARTHEST_PIXEL (2.0 * STEREO_MAX_SIDE)

/* Ordered, so that a cell is as bad as its worst corner. */
typedef enum corner_state {
    CORNER_INSIDE,
    CORNER_OUTSIDE,
    CORNER_UNSEEN /* beyond what the lens model covers */
} corner_state;

/* A pixel extends half a pixel beyond its centre. */
static bool is_in_raw_image(const mesh *self, mesh_point point) {
    const int x = point.x + MESH_PIXEL / 2, y = point.y + MESH_PIXEL / 2;
    return x >= 0 && x <= self->raw_width * MESH_PIXEL && y >= 0 &&
           y <= self->raw_height * MESH_PIXEL;
}

static int32_t to_fixed(double coordinate) {
    if (!(fabs(coordinate) < FARTHEST_PIXEL))
        coordinate = coordinate > 0 ? FARTHEST_PIXEL : -FARTHEST_PIXEL;
    return (int32_t)floor(coordinate * MESH_PIXEL + 0.5);
}

static void place_corners(mesh *self, const mesh_mapping *mapping, stereo_rectangle window,
                          bool transposed, uint8_t *states) {
    mesh_point *corner = self->corners;
    for (int row = 0; row < self->rows; row++) {
        for (int column = 0; column < self->columns; column++, corner++) {
            const int x = window.x + (transposed ? row : column) * MESH_CELL;
            const int y = window.y + (transposed ? column : row) * MESH_CELL;
            image_point pixel;
            const bool seen = mapping->locate(mapping->context, (image_point){x, y}, &pixel);
            *corner = (mesh_point){to_fixed(pixel.x), to_fixed(pixel.y)};
            *states++ = !seen                            ? CORNER_UNSEEN
                        : is_in_raw_image(self, *corner) ? CORNER_INSIDE
                                                         : CORNER_OUTSIDE;
            self->warps |= corner->x != x * MESH_PIXEL || corner->y != y * MESH_PIXEL;
        }
    }
}

/* Keeps the two longest runs. */
static void add_run(row_runs *runs, int start, int end) {
    if (end - start > runs->end - runs->start)
        *runs = (row_runs){(uint16_t)start, (uint16_t)end, runs->start, runs->end};
    else if (end - start > runs->second_end - runs->second_start)
        *runs = (row_runs){runs->start, runs->end, (uint16_t)start, (uint16_t)end};
}

/* `above` has the states of the corners above the row. */
static row_runs find_runs(const mesh *self, const uint8_t *above, int y) {
    const uint8_t *below = above + self->columns;
    row_runs runs = {0};
    int start = 0;
    for (int left = 0; left < self->width; left += MESH_CELL, above++, below++) {
        const int worst = max_int(max_int(above[0], above[1]), max_int(below[0], below[1]));
        if (worst == CORNER_INSIDE)
            continue;
        for (int x = left; x < min_int(left + MESH_CELL, self->width); x++) {
            if (worst == CORNER_UNSEEN || !is_in_raw_image(self, mesh_source(self, x, y))) {
                add_run(&runs, start, x);
                start = x + 1;
            }
        }
    }
    add_run(&runs, start, self->width);
    return runs;
}

bool mesh_build_mapped(mesh *self, const mesh_mapping *mapping, stereo_rectangle window,
                       bool transposed, arena *memory) {
    *self = (mesh){.width = transposed ? window.height : window.width,
                   .height = transposed ? window.width : window.height,
                   .raw_width = mapping->raw_size.width,
                   .raw_height = mapping->raw_size.height};
    self->columns = divide_up(self->width, MESH_CELL) + 1;
    self->rows = divide_up(self->height, MESH_CELL) + 1;
    const size_t corners = (size_t)self->columns * self->rows;
    self->corners = arena_take(memory, corners, sizeof *self->corners);
    self->inside = arena_take(memory, self->height, sizeof *self->inside);
    uint8_t *states = arena_take(memory, corners, 1);
    if (!self->corners || !self->inside || !states)
        return false;
    place_corners(self, mapping, window, transposed, states);
    self->is_whole = self->is_empty = true;
    for (int y = 0; y < self->height; y++) {
        const row_runs runs = find_runs(self, states + (size_t)(y / MESH_CELL) * self->columns, y);
        self->inside[y] = runs;
        self->is_whole &= runs.end - runs.start == self->width;
        self->is_empty &= runs.end == 0;
    }
    return true;
}

typedef struct calibrated_camera {
    const stereo_calibration *calibration;
    int index;
    lens model;
} calibrated_camera;

static bool locate_through_lens(const void *context, image_point place, image_point *pixel) {
    const calibrated_camera *camera = context;
    return lens_project(&camera->model, ray_through(camera->calibration, camera->index, place),
                        pixel);
}

bool mesh_build(mesh *self, const stereo_calibration *calibration, int camera,
                stereo_rectangle window, bool transposed, arena *memory) {
    const calibrated_camera source = {calibration, camera, lens_of(calibration, camera)};
    const mesh_mapping mapping = {
        {calibration->width, calibration->height}, locate_through_lens, &source};
    return mesh_build_mapped(self, &mapping, window, transposed, memory);
}
