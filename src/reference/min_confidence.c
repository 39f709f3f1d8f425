/* Pixels whose confidence is below min_confidence become invalid. */
#include "reference/reference.h"

static void run(reference *self, void *state) {
    (void)state;
    for (size_t pixel = 0; pixel < pixels_in(self->size); pixel++)
        if (self->confidence[pixel] < self->params->min_confidence) {
            self->map[pixel] = STEREO_FIXED_INVALID;
            self->confidence[pixel] = 0;
        }
}

const reference_stage REFERENCE_MIN_CONFIDENCE = {.run = run};
