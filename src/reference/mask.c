/* The mask of a rig's border. A pixel that lies outside its raw image, or has matched one that
 * does, becomes invalid. A filled pixel may point beyond the right view, which counts as its edge.
 */
#include "geometry/rig.h"
#include "reference/reference.h"

static void run(reference *self, void *state) {
    (void)state;
    const mesh *views = self->plan.rig->views;
    const bool has_confidence = self->plan.stages[self->stage].writes & PLANE_CONFIDENCE;
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++) {
            const size_t pixel = (size_t)y * self->size.width + x;
            const int partner =
                clamp_int(x - whole_disparity(self->map[pixel]), 0, self->size.width - 1);
            if (is_inside(views[0].inside[y], x) && is_inside(views[1].inside[y], partner))
                continue;
            self->map[pixel] = STEREO_FIXED_INVALID;
            if (has_confidence)
                self->confidence[pixel] = 0;
        }
}

const reference_stage REFERENCE_MASK = {.run = run};
