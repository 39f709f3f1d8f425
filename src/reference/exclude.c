/* Pixels under the frame's mask become invalid again, after filling or the history has given them a
 * disparity. */
#include "core/screen.h"
#include "reference/reference.h"

static void run(reference *self, void *state) {
    (void)state;
    for (size_t pixel = 0; pixel < pixels_in(self->size); pixel++) {
        const int x = (int)(pixel % self->size.width), y = (int)(pixel / self->size.width);
        if (!is_masked(self->plan.views, self->frame, x, y))
            continue;
        self->map[pixel] = STEREO_FIXED_INVALID;
        if (self->confidence)
            self->confidence[pixel] = 0;
    }
}

const reference_stage REFERENCE_EXCLUDE = {.run = run};
