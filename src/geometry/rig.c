#include "geometry/rig.h"

#include "core/error.h"
#include "geometry/calibration.h"

stereo_status rig_build(stereo_rig *self, stereo_calibration *calibration, stereo_error *error) {
    stereo_rig_info *info = &self->info;
    if (complete_calibration(calibration, info, error))
        return STEREO_ERROR_ARGUMENT;
    for (int view = 0; view < 2; view++) {
        mesh *grid = &self->views[view];
        if (!mesh_build(grid, calibration, view ^ info->camera, info->vertical, &self->memory))
            return out_of_memory(error);
        if (grid->is_empty)
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "no pixel of a %dx%d image is left after rectification; use a calibration "
                        "of these cameras at this size",
                        calibration->width, calibration->height);
        info->warps |= grid->warps;
    }
    return STEREO_OK;
}
