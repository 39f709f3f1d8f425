/* Rectification: each pixel is a bilinear sample of the raw image, where the mesh says.
 *
 * A place outside the raw image takes the nearest edge, like a window that leaves the image. Black
 * there would draw a strong edge in both views, which would match itself and pull its neighbours
 * along. The mask later removes whatever involves such a pixel. */
#include "geometry/rig.h"
#include "reference/reference.h"

typedef struct rectified {
    uint8_t *views[2];
} rectified;

static uint8_t sample(const mesh *view, raw_image raw, int x, int y) {
    const extent raw_size = {view->raw_width, view->raw_height};
    const grey_image image = {raw.pixels, raw.stride};
    const mesh_point place = mesh_source(view, x, y);
    const int across = clamp_int(place.x, 0, (raw_size.width - 1) * MESH_PIXEL);
    const int down = clamp_int(place.y, 0, (raw_size.height - 1) * MESH_PIXEL);
    int sum = 0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            sum += clamped_pixel(raw_size, image, across / MESH_PIXEL + i, down / MESH_PIXEL + j) *
                   (i ? across % MESH_PIXEL : MESH_PIXEL - across % MESH_PIXEL) *
                   (j ? down % MESH_PIXEL : MESH_PIXEL - down % MESH_PIXEL);
    return (uint8_t)((sum + MESH_PIXEL * MESH_PIXEL / 2) / (MESH_PIXEL * MESH_PIXEL));
}

static void prepare(reference *self, void *state) {
    for (int i = 0; i < 2; i++)
        ((rectified *)state)->views[i] = arena_take(&self->memory, pixels_in(self->size), 1);
}

static void run(reference *self, void *state) {
    uint8_t *const *views = ((rectified *)state)->views;
    const stereo_rig *rig = self->plan.rig;
    for (int i = 0; i < 2; i++) {
        uint8_t *out = views[i];
        for (int y = 0; y < self->size.height; y++)
            for (int x = 0; x < self->size.width; x++)
                *out++ = sample(&rig->views[i], raw_image_of(rig, self->frame, i), x, y);
    }
    self->left = (grey_image){views[0], self->size.width};
    self->right = (grey_image){views[1], self->size.width};
}

const reference_stage REFERENCE_RECTIFY = {run, sizeof(rectified), .prepare = prepare};
