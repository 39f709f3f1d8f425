#include "geometry/rig.h"

#include <math.h>

#include "core/error.h"
#include "geometry/calibration.h"

static stereo_status scale_to_baseline(stereo_calibration *calibration, stereo_error *error) {
    if (calibration->baseline == 0)
        return STEREO_OK;
    if (!(calibration->baseline > 0) || isinf(calibration->baseline))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the baseline must be a positive length");
    stereo_calibration unscaled = *calibration;
    stereo_rig_info info;
    if (complete_calibration(&unscaled, &info, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_calibration_scale(calibration, calibration->baseline / info.baseline);
    return STEREO_OK;
}

stereo_status rig_build(stereo_rig *self, stereo_calibration *calibration, stereo_error *error) {
    stereo_rig_info *info = &self->info;
    if (scale_to_baseline(calibration, error) || complete_calibration(calibration, info, error))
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
