/* The rigs of the calibrations seen so far, and the order of their cameras. */
#ifndef STEREO_API_PROCESSOR_RIG_CACHE_H
#define STEREO_API_PROCESSOR_RIG_CACHE_H

#include <pthread.h>
#include <stdbool.h>

#include "api/geometry.h"

typedef struct cached_rig {
    stereo_calibration calibration; /* fitted to the matcher's images */
    stereo_rig *in_order;
    stereo_rig *reversed;      /* NULL if the order is beyond doubt */
    const stereo_rig *settled; /* the one that a video's frames have shown to fit, or NULL */
    struct cached_rig *next;
} cached_rig;

/* Threads may share it. Rigs live as long as it does. */
typedef struct rig_cache {
    pthread_mutex_t lock;
    cached_rig *first;
} rig_cache;

/* For one cache, the downscale is always the same, and so is the view for one size. */
typedef struct rig_request {
    const stereo_calibration *calibration; /* the caller's */
    extent input_size;                     /* before the downscale */
    int downscale;
    view_choice view;
} rig_request;

/* Sets config->rig for the frame, whose size the config has. Only in a video does one frame settle
 * the order for the next. */
stereo_status rig_cache_choose(rig_cache *self, const rig_request *request,
                               const stereo_frame *frame, bool video, stereo_config *config,
                               stereo_error *error);

void rig_cache_forget_order(rig_cache *self);

/* Destroy the matchers first. */
void rig_cache_free(rig_cache *self);

#endif
