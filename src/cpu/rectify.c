/* Rectification, in which rows of cells are independent. */
#include "cpu/pipeline.h"
#include "cpu/rig.h"

typedef struct rectified {
    uint8_t *views[2];
} rectified;

/* MESH_PIXEL times the value between two samples. */
static int interpolate(int first, int second, int fraction) {
    return first * MESH_PIXEL + (second - first) * fraction;
}

uint8_t rectify_pixel(const mesh *view, raw_image raw, int x, int y) {
    const mesh_point place = mesh_source(view, x, y);
    const int across = clamp_int(place.x, 0, (view->raw_width - 1) * MESH_PIXEL);
    const int down = clamp_int(place.y, 0, (view->raw_height - 1) * MESH_PIXEL);
    const int x_fraction = across % MESH_PIXEL, y_fraction = down % MESH_PIXEL;
    const uint8_t *upper =
        raw.pixels + down / MESH_PIXEL * raw.stride + across / MESH_PIXEL * raw.step;
    const uint8_t *lower = upper + (y_fraction ? raw.stride : 0);
    const size_t right = x_fraction ? raw.step : 0;
    const int sum = interpolate(interpolate(upper[0], upper[right], x_fraction),
                                interpolate(lower[0], lower[right], x_fraction), y_fraction);
    return (uint8_t)((sum + MESH_PIXEL * MESH_PIXEL / 2) >> 2 * MESH_FRACTION_BITS);
}

void rectify_cell_scalar(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                         size_t stride) {
    for (int y = 0; y < min_int(MESH_CELL, view->height - top); y++)
        for (int x = 0; x < min_int(MESH_CELL, view->width - left); x++)
            out[y * stride + x] = rectify_pixel(view, raw, left + x, top + y);
}

void rectify_rows(const cpu_kernels *kernels, const mesh *view, raw_image raw, span cell_rows,
                  uint8_t *out, size_t stride) {
    for (int top = cell_rows.begin * MESH_CELL; top < cell_rows.end * MESH_CELL; top += MESH_CELL)
        for (int left = 0; left < view->width; left += MESH_CELL)
            kernels->rectify_cell(view, raw, left, top, out + top * stride + left, stride);
}

void rectify_view(const mesh *view, raw_image raw, uint8_t *out, size_t stride) {
    rectify_rows(cpu_kernels_at(0), view, raw, (span){0, view->rows - 1}, out, stride);
}

static void prepare(cpu_pipeline *self) {
    for (int i = 0; i < 2; i++)
        ((rectified *)cpu_state(self))->views[i] =
            arena_take(&self->memory, pixels_in(self->size), 1);
}

static void rectify_slice(void *context, span cell_rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const stereo_rig *rig = self->plan.rig;
    for (int i = 0; i < 2; i++)
        rectify_rows(self->kernels, &rig->views[i], raw_image_of(rig, self->frame, i), cell_rows,
                     ((rectified *)cpu_state(self))->views[i], self->size.width);
}

static void run(cpu_pipeline *self) {
    const rectified *out = cpu_state(self);
    pool_run_slices(self->pool, divide_up(self->size.height, MESH_CELL), rectify_slice, self);
    self->left = (grey_image){out->views[0], self->size.width};
    self->right = (grey_image){out->views[1], self->size.width};
}

const cpu_stage CPU_RECTIFY = {run, sizeof(rectified), .prepare = prepare};
