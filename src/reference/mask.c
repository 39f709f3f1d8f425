/* The mask of a rig's border and depth limits. A pixel becomes invalid if it lies outside its raw
 * image, has matched one that does, or is too near or too far. A filled pixel may point beyond the
 * right view, which counts as its edge. */
#include "geometry/rig.h"
#include "reference/reference.h"

static void run(reference *self, void *state) {
    (void)state;
    const mesh *views = self->plan.rig->views;
    const stage *own = &self->plan.stages[self->stage];
    const bool has_confidence = own->writes & PLANE_CONFIDENCE;
    const disparity_limits limits = plan_limits_of(&self->plan, own);
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++) {
            const size_t pixel = (size_t)y * self->size.width + x;
            const int partner =
                clamp_int(x - whole_disparity(self->map[pixel]), 0, self->size.width - 1);
            if (is_inside(views[0].inside[y], x) && is_inside(views[1].inside[y], partner) &&
                self->map[pixel] >= limits.lowest && self->map[pixel] <= limits.highest)
                continue;
            self->map[pixel] = STEREO_FIXED_INVALID;
            if (has_confidence)
                self->confidence[pixel] = 0;
        }
}

const reference_stage REFERENCE_MASK = {.run = run};
