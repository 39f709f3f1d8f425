/* A calibrated pair, as the back ends need it.
 *
 * Matching always runs along rows, with the left view first. A rig's views are therefore in that
 * order whatever the cameras' is, and a vertical rig's views are transposed. */
#ifndef STEREO_GEOMETRY_RIG_H
#define STEREO_GEOMETRY_RIG_H

#include <stereo/geometry.h>

#include "geometry/mesh.h"

struct stereo_rig {
    stereo_rig_info info;
    mesh views[2];
    arena memory;
};

/* Takes a calibration that has passed accept_struct. Free rig->memory whatever the result. */
stereo_status rig_build(stereo_rig *self, stereo_calibration *calibration, stereo_error *error);

/* Whether a matcher can take the rig's images as they come. */
static inline bool rig_is_plain(const stereo_rig *self) {
    return !self->info.warps && !self->info.vertical && !self->info.camera;
}

/* What there is to match, for a configuration with a rig. */
static inline stereo_config config_of_views(const stereo_config *config) {
    stereo_config views = *config;
    views.width = config->rig->views[0].width;
    views.height = config->rig->views[0].height;
    views.rig = NULL;
    return views;
}

#endif
