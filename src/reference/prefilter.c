/* SAD matches the horizontal Sobel gradient, clipped to [-cap, cap] and raised by cap. It ignores a
 * difference in brightness between the views, and clipping keeps strong edges from ruling a window.
 * With a cap of 0, it matches the intensities. */
#include "reference/reference.h"

int reference_gradient(extent size, grey_image image, int x, int y, int cap) {
    int gradient = 0;
    for (int j = -1; j <= 1; j++)
        gradient += (j ? 1 : 2) * (clamped_pixel(size, image, x + 1, y + j) -
                                   clamped_pixel(size, image, x - 1, y + j));
    return clamp_int(gradient, -cap, cap) + cap;
}

static void filter(extent size, grey_image image, int cap, uint8_t *out) {
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            *out++ =
                (uint8_t)(cap ? reference_gradient(size, image, x, y, cap) : pixel_at(image, x, y));
}

static void prepare(reference *self, void *state) {
    (void)state;
    for (int i = 0; i < 2; i++)
        self->filtered[i] = arena_take(&self->memory, pixels_in(self->size), 1);
}

static void run(reference *self, void *state) {
    (void)state;
    filter(self->size, self->left, self->params->prefilter_cap, self->filtered[0]);
    filter(self->size, self->right, self->params->prefilter_cap, self->filtered[1]);
}

const reference_stage REFERENCE_PREFILTER = {run, .prepare = prepare};
