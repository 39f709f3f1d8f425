#include "api/processor/auto_rectify.h"

#include <stdlib.h>
#include <string.h>

#include "api/geometry.h"
#include "api/inspect.h"
#include "core/error.h"
#include "core/notice.h"
#include "geometry/drift.h"

enum {
    CHECK_INTERVAL = 8 /* frames of a video, while its rows agree */
};

/* How much of the way to a new estimate one frame of a video goes. */
#define SMOOTHING 0.5

static stereo_status measure(const rectifier *self, const stereo_config *config,
                             const stereo_frame *frame, misalignment *found, stereo_error *error) {
    arena memory = {0};
    grey_pair pair;
    stereo_status status = matched_views(config, frame, &memory, &pair, error);
    if (!status && !measure_misalignment(&pair, self->calibrated, &self->in_use, found))
        status = out_of_memory(error);
    arena_free(&memory);
    return status;
}

/* The first estimate is taken whole. A video then follows later ones in steps. */
static void follow(rectifier *self, const misalignment *found) {
    const double share = self->has_estimate ? SMOOTHING : 1;
    self->has_estimate = true;
    self->frames_to_check = found->is_better ? 1 : CHECK_INTERVAL;
    if (!found->is_better)
        return;
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        self->in_use.terms[i] += share * (found->best.terms[i] - self->in_use.terms[i]);
    stereo_rig_destroy(self->rig);
    self->rig = NULL;
}

static stereo_status check(rectifier *self, const rectify_request *request,
                           const stereo_config *config, stereo_error *error) {
    misalignment found;
    const stereo_status status = measure(self, config, request->frame, &found, error);
    if (status)
        return status;
    if (!found.failure) {
        follow(self, &found);
        return STEREO_OK;
    }
    if (!request->video && !self->calibrated)
        return FAIL(error, STEREO_ERROR_PAIR, "cannot rectify the pair: %s", found.failure);
    if (!self->has_estimate && !self->has_complained)
        NOTIFY(config, "cannot %s%s: %s",
               self->calibrated ? "correct the calibration, which is used as it is"
                                : "rectify the pair, which is matched as it is",
               request->video ? " until a later frame allows it" : "", found.failure);
    self->has_complained = true;
    self->frames_to_check = self->has_estimate ? CHECK_INTERVAL : 1;
    return STEREO_OK;
}

static stereo_status make_rig(rectifier *self, const warped_view *view, stereo_error *error) {
    if (self->calibrated) {
        const stereo_calibration corrected = correct_drift(self->calibrated, self->in_use.terms);
        return rig_create(&corrected, (view_choice){.crop = self->calibrated->window}, &self->rig,
                          error);
    }
    self->rig = calloc(1, sizeof *self->rig);
    if (self->rig && warp_rig_build(self->rig, view))
        return STEREO_OK;
    rectifier_free(self);
    return out_of_memory(error);
}

stereo_status rectifier_fit(rectifier *self, const rectify_request *request, stereo_config *config,
                            fitted_rig *fitted, stereo_error *error) {
    if (self->calibrated != config->rig)
        rectifier_free(self);
    self->calibrated = config->rig;
    stereo_status status =
        --self->frames_to_check > 0 ? STEREO_OK : check(self, request, config, error);
    if (status)
        return status;
    fitted->lacks_cameras = !self->calibrated;
    if (fitted->lacks_cameras) {
        row_warp warp = {.size = {config->width, config->height}};
        memcpy(warp.coefficients, self->in_use.terms, sizeof warp.coefficients);
        fitted->view = warped_view_of(&warp, request->window);
    }
    if (!self->rig && (status = make_rig(self, &fitted->view, error)))
        return status;
    rig_release(fitted->rig);
    config->rig = fitted->rig = rig_share(self->rig);
    return STEREO_OK;
}

void rectifier_free(rectifier *self) {
    stereo_rig_destroy(self->rig);
    *self = (rectifier){0};
}

bool fitted_rig_unwarp(fitted_rig *self, void *plane, size_t sample_bytes) {
    if (!plane || !self->lacks_cameras || !row_warp_moves_left(&self->view.warp))
        return true;
    const size_t pixels = (size_t)self->view.window.width * self->view.window.height;
    void *copy = buffer_reserve(&self->scratch, pixels, sample_bytes, NULL);
    if (copy)
        unwarp_plane(&self->view, memcpy(copy, plane, pixels * sample_bytes), sample_bytes, plane);
    return copy != NULL;
}

void fitted_rig_free(fitted_rig *self) {
    rig_release(self->rig);
    buffer_free(&self->scratch);
}
