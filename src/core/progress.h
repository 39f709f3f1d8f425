/* The caller's progress callback, as a back end uses it: on the thread that called submit. */
#ifndef STEREO_CORE_PROGRESS_H
#define STEREO_CORE_PROGRESS_H

#include <stdbool.h>

#include "core/error.h"

typedef struct progress {
    int (*report)(void *user, double done); /* may be NULL */
    void *user;
} progress;

static inline progress progress_of(const stereo_config *config) {
    return (progress){config->progress, config->user};
}

/* Reports the share of the frame that is done. After false, stop and return cancelled(). */
static inline bool progress_goes_on(progress self, double done) {
    return !self.report || !self.report(self.user, done);
}

static inline stereo_status cancelled(stereo_error *error) {
    return FAIL(error, STEREO_ERROR_CANCELLED, "the frame was cancelled");
}

#endif
