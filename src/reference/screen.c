/* The screen drops matches that nothing in the images supports, before the speckle filter counts
 * them and before holes are filled from them:
 * - those under the frame's mask;
 * - those at the last disparity, with range_check, since a nearer surface would match there too;
 * - blank ones. A row is cut into groups of TEXTURE_GROUP pixels, and a group is blank if it and
 * its two neighbours vary by less than min_texture. Only change along a row can show a disparity.
 */
#include "core/screen.h"
#include "reference/reference.h"

static int texture_at(const reference *self, int x, int y) {
    const int group = x - x % TEXTURE_GROUP;
    int darkest = UINT8_MAX, brightest = 0;
    for (int i = -TEXTURE_GROUP; i < 2 * TEXTURE_GROUP; i++) {
        const int intensity = clamped_pixel(self->size, self->left, group + i, y);
        darkest = min_int(darkest, intensity);
        brightest = max_int(brightest, intensity);
    }
    return brightest - darkest;
}

static void run(reference *self, void *state) {
    (void)state;
    int16_t *disparity = self->map;
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++, disparity++)
            if (is_masked(self->plan.views, self->frame, x, y) ||
                *disparity > screen_highest(self->params) ||
                texture_at(self, x, y) < self->params->min_texture)
                *disparity = STEREO_FIXED_INVALID;
}

const reference_stage REFERENCE_SCREEN = {.run = run};
