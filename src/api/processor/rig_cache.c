#include "api/processor/rig_cache.h"

#include <math.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "core/notice.h"
#include "geometry/calibration.h"

enum {
    MAX_CACHED_RIGS = 32
};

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
    rig_release(entry->in_order);
    rig_release(entry->reversed);
    free(entry);
}

static void keep_first(rig_cache *self, int count) {
    cached_rig **link = &self->first;
    for (; *link && count > 0; count--)
        link = &(*link)->next;
    while (*link) {
        cached_rig *entry = *link;
        *link = entry->next;
        destroy_entry(entry);
    }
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

static stereo_status create_entry(const rig_request *request, const stereo_calibration *calibration,
                                  cached_rig **created, stereo_error *error) {
    cached_rig *entry = malloc(sizeof *entry);
    if (!entry)
        return out_of_memory(error);
    *entry = (cached_rig){.calibration = *calibration};
    const stereo_status status = make_rigs(entry, request->view, error);
    if (status)
        destroy_entry(entry);
    else
        *created = entry;
    return status == STEREO_ERROR_ARGUMENT ? STEREO_ERROR_CALIBRATION : status;
}

/* Finds or makes the request's entry, and puts it first. */
static stereo_status fetch(rig_cache *self, const rig_request *request, const stereo_config *config,
                           stereo_error *error) {
    stereo_calibration calibration;
    stereo_status status = fit_calibration(request, &calibration, error);
    if (status)
        return status;
    cached_rig **link = &self->first;
    while (*link && !calibrations_are_equal(&(*link)->calibration, &calibration))
        link = &(*link)->next;
    cached_rig *entry = *link;
    if (entry) {
        *link = entry->next;
    } else {
        if ((status = create_entry(request, &calibration, &entry, error)))
            return status;
        notify_of_scaling(request, config);
    }
    entry->next = self->first;
    self->first = entry;
    keep_first(self, MAX_CACHED_RIGS);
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
static stereo_status choose_order(const rig_lease *rigs, const stereo_frame *frame,
                                  stereo_config *config, bool *is_sure, stereo_error *error) {
    float in_order, reversed;
    stereo_status status = measure_row_error(rigs->in_order, *config, frame, &in_order, error);
    if (!status)
        status = measure_row_error(rigs->reversed, *config, frame, &reversed, error);
    if (status)
        return status;
    config->rig = 2 * reversed < in_order ? rigs->reversed : rigs->in_order;
    *is_sure = isfinite(fminf(in_order, reversed));
    return STEREO_OK;
}

stereo_status rig_cache_choose(rig_cache *self, const rig_request *request,
                               const stereo_frame *frame, bool video, stereo_config *config,
                               rig_lease *lease, stereo_error *error) {
    rig_lease_end(lease);
    pthread_mutex_lock(&self->lock);
    stereo_status status = fetch(self, request, config, error);
    if (!status) {
        const cached_rig *entry = self->first;
        *lease = (rig_lease){rig_share(entry->in_order), rig_share(entry->reversed)};
        config->rig = entry->reversed ? entry->settled : entry->in_order;
    }
    pthread_mutex_unlock(&self->lock);
    if (status || config->rig)
        return status;
    bool is_sure = false;
    status = choose_order(lease, frame, config, &is_sure, error);
    if (video && is_sure) /* a video has one thread, so the entry is still the first */
        self->first->settled = config->rig;
    return status;
}

void rig_lease_end(rig_lease *self) {
    rig_release(self->in_order);
    rig_release(self->reversed);
    *self = (rig_lease){0};
}

void rig_cache_forget_order(rig_cache *self) {
    for (cached_rig *entry = self->first; entry; entry = entry->next)
        entry->settled = NULL;
}

void rig_cache_free(rig_cache *self) {
    keep_first(self, 0);
}
