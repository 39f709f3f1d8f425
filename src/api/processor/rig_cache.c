#include "api/processor/rig_cache.h"

#include <math.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "core/notice.h"
#include "geometry/calibration.h"

/* Makes it a calibration of the images that the matcher takes. */
static stereo_status fit_calibration(const rig_request *request, stereo_calibration *calibration,
                                     stereo_error *error) {
    const extent size = request->input_size;
    const int factor = request->downscale;
    if (accept_struct("stereo_calibration", request->calibration, calibration, sizeof *calibration,
                      error))
        return STEREO_ERROR_ARGUMENT;
    if (!calibration->width && !calibration->height) {
        calibration->width = size.width;
        calibration->height = size.height;
    }
    if (stereo_calibration_resize(calibration, size.width, size.height, error))
        return STEREO_ERROR_PAIR;
    return stereo_calibration_reduce(calibration, NULL, factor, factor, error);
}

static void notify_of_scaling(const rig_request *request, const stereo_config *config) {
    const stereo_calibration *given = request->calibration;
    const extent size = request->input_size;
    if (given->width && given->width != size.width)
        NOTIFY(config,
               "the calibration is for %dx%d images, and is scaled to these of %dx%d; if the "
               "camera crops to this size instead, every depth is wrong: calibrate at this size",
               given->width, given->height, size.width, size.height);
}

static void destroy_entry(cached_rig *entry) {
    stereo_rig_destroy(entry->in_order);
    stereo_rig_destroy(entry->reversed);
    free(entry);
}

/* If the calibration's first camera is not the left one, the images may come in its order or from
 * left to right. */
static stereo_status make_rigs(cached_rig *entry, view_choice view, stereo_error *error) {
    const stereo_status status = rig_create(&entry->calibration, view, &entry->in_order, error);
    if (status)
        return status;
    stereo_rig_info info = {.size = sizeof info};
    stereo_rig_describe(entry->in_order, &info);
    if (!info.camera && !info.vertical && !entry->calibration.either_order)
        return STEREO_OK;
    stereo_calibration reversed = entry->calibration;
    stereo_calibration_reverse(&reversed);
    return rig_create(&reversed, view, &entry->reversed, error);
}

static stereo_status find_or_add(rig_cache *self, const rig_request *request,
                                 const stereo_config *config, cached_rig **found,
                                 stereo_error *error) {
    stereo_calibration calibration;
    stereo_status status = fit_calibration(request, &calibration, error);
    if (status)
        return status;
    for (*found = self->first; *found; *found = (*found)->next)
        if (calibrations_are_equal(&(*found)->calibration, &calibration))
            return STEREO_OK;
    cached_rig *entry = malloc(sizeof *entry);
    if (!entry)
        return out_of_memory(error);
    *entry = (cached_rig){.calibration = calibration, .next = self->first};
    status = make_rigs(entry, request->view, error);
    if (status) {
        destroy_entry(entry);
        return status == STEREO_ERROR_ARGUMENT ? STEREO_ERROR_CALIBRATION : status;
    }
    notify_of_scaling(request, config);
    *found = self->first = entry;
    return STEREO_OK;
}

/* Gives infinity if the images make no sense through the rig. */
static stereo_status measure_row_error(const stereo_rig *rig, stereo_config config,
                                       const stereo_frame *frame, float *row_error,
                                       stereo_error *error) {
    stereo_diagnosis found = {.size = sizeof found};
    config.rig = rig;
    const stereo_status status = stereo_diagnose(&config, frame, &found, error);
    *row_error =
        found.points && found.finding != STEREO_FINDING_SWAPPED ? found.row_error : INFINITY;
    return status;
}

/* The calibration's order stands, unless the other fits far better. */
static stereo_status choose_order(cached_rig *entry, const stereo_frame *frame, bool video,
                                  stereo_config *config, stereo_error *error) {
    float in_order, reversed;
    stereo_status status = measure_row_error(entry->in_order, *config, frame, &in_order, error);
    if (!status)
        status = measure_row_error(entry->reversed, *config, frame, &reversed, error);
    if (status)
        return status;
    config->rig = 2 * reversed < in_order ? entry->reversed : entry->in_order;
    if (video && isfinite(fminf(in_order, reversed)))
        entry->settled = config->rig;
    return STEREO_OK;
}

stereo_status rig_cache_choose(rig_cache *self, const rig_request *request,
                               const stereo_frame *frame, bool video, stereo_config *config,
                               stereo_error *error) {
    cached_rig *entry;
    pthread_mutex_lock(&self->lock);
    const stereo_status status = find_or_add(self, request, config, &entry, error);
    pthread_mutex_unlock(&self->lock);
    if (status)
        return status;
    config->rig = entry->reversed ? entry->settled : entry->in_order;
    return config->rig ? STEREO_OK : choose_order(entry, frame, video, config, error);
}

void rig_cache_forget_order(rig_cache *self) {
    for (cached_rig *entry = self->first; entry; entry = entry->next)
        entry->settled = NULL;
}

void rig_cache_free(rig_cache *self) {
    while (self->first) {
        cached_rig *entry = self->first;
        self->first = entry->next;
        destroy_entry(entry);
    }
}
