#include "geometry/rig.h"

#include <math.h>

#include "core/error.h"
#include "core/rectangle.h"
#include "geometry/calibration.h"
#include "geometry/framing.h"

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

static void crop_camera(stereo_rig_info *info, stereo_rectangle window) {
    info->width = window.width;
    info->height = window.height;
    info->projection[2] = info->centre_x -= window.x;
    info->projection[6] = info->centre_y -= window.y;
}

stereo_status rig_build(stereo_rig *self, stereo_calibration *calibration, view_choice choice,
                        stereo_error *error) {
    stereo_rig_info *info = &self->info;
    if (scale_to_baseline(calibration, error) || complete_calibration(calibration, info, error))
        return STEREO_ERROR_ARGUMENT;
    if (choice.framing) {
        apply_framing(calibration, choice.framing);
        if (complete_calibration(calibration, info, error))
            return STEREO_ERROR_ARGUMENT;
    }
    const stereo_rectangle window =
        rectangle_or_whole(choice.crop, (extent){calibration->width, calibration->height});
    crop_camera(info, window);
    self->calibration = *calibration;
    self->window = window;
    for (int view = 0; view < 2; view++) {
        mesh *grid = &self->views[view];
        if (!mesh_build(grid, calibration, view ^ info->camera, window, info->vertical,
                        &self->memory))
            return out_of_memory(error);
        if (grid->is_empty)
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "no pixel of a %dx%d image is left after rectification; use a calibration "
                        "of these cameras at this size%s",
                        calibration->width, calibration->height,
                        choice.crop.width ? ", or crop another part" : "");
        info->warps |= grid->warps;
    }
    return STEREO_OK;
}
