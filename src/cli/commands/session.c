#include "commands/session.h"

#include <stdlib.h>

#include "options/matching_options.h"

typedef struct calibration_entry {
    int width, height;
    loaded_calibration loaded;
    struct calibration_entry *next;
} calibration_entry;

exit_status session_open(session *self, const options *given, const stereo_params *params,
                         const stereo_config *config, const stereo_video_info *video, bool tunes) {
    *self = (session){.given = given, .lock = PTHREAD_MUTEX_INITIALIZER};
    const stereo_processor_options wanted = {.size = sizeof wanted,
                                             .config = config,
                                             .outputs = wanted_outputs(given),
                                             .video = video != NULL,
                                             .stated_bits = video ? video->bits : 0,
                                             .verify = given->verify,
                                             .tune = tunes,
                                             .option_prefix = "--"};
    stereo_error error;
    stereo_status status = stereo_processor_create(params, &wanted, &self->processor, &error);
    if (status == STEREO_OK && given->mask)
        status = stereo_image_load(given->mask, &WARNINGS, &self->mask, &error);
    return exit_for(status, &error);
}

void session_close(session *self) {
    stereo_processor_destroy(self->processor);
    stereo_image_free(self->mask);
    while (self->calibrations) {
        calibration_entry *first = self->calibrations;
        self->calibrations = first->next;
        free(first);
    }
}

/* Reports a failure, and then returns NULL. */
static calibration_entry *add_calibration(session *self, int width, int height) {
    calibration_entry entry = {.width = width, .height = height, .next = self->calibrations};
    const stereo_status status = load_calibration(self->given, width, height, &entry.loaded);
    if (status != STEREO_OK) {
        self->fatal |= !self->calibrations && status != STEREO_ERROR_SIZE;
        return NULL;
    }
    calibration_entry *added = malloc(sizeof *added);
    if (!added)
        return STOP(NULL, "there is not enough memory for the calibration; free some");
    *added = entry;
    self->calibrations = added;
    return added;
}

exit_status session_calibrate(session *self, stereo_pair *pair,
                              const loaded_calibration **calibration) {
    *calibration = NULL;
    if (!has_calibration(self->given))
        return EXIT_DONE;
    const int width = pair->left->width, height = pair->left->height;
    pthread_mutex_lock(&self->lock);
    const calibration_entry *entry = self->calibrations;
    while (entry && (entry->width != width || entry->height != height))
        entry = entry->next;
    if (!entry)
        entry = add_calibration(self, width, height);
    pthread_mutex_unlock(&self->lock);
    if (!entry)
        return EXIT_FAILED;
    *calibration = &entry->loaded;
    pair->calibration = &entry->loaded.values;
    return EXIT_DONE;
}

exit_status session_process(session *self, const stereo_pair *pair, const stereo_result **result) {
    stereo_error error;
    const stereo_status status = stereo_process(self->processor, pair, result, &error);
    self->fatal |=
        status != STEREO_OK && status != STEREO_ERROR_PAIR && status != STEREO_ERROR_MEMORY;
    if (status == STEREO_ERROR_CALIBRATION)
        return STOP(EXIT_FAILED, "cannot use %s: %s",
                    self->given->calib[0] ? self->given->calib[0] : "--focal", error.message);
    return exit_for(status, &error);
}
