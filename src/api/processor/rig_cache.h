/* The rigs of the calibrations that were used last, and the order of their cameras. */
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

/* Threads may share it. */
typedef struct rig_cache {
    pthread_mutex_t lock;
    cached_rig *first; /* the most recently used */
} rig_cache;

/* Keeps a pair's rigs alive, even once the cache has dropped them. Starts zeroed. */
typedef struct rig_lease {
    const stereo_rig *in_order, *reversed;
} rig_lease;

void rig_lease_end(rig_lease *self);

/* For one cache, the downscale is always the same, and so is the view for one size. */
typedef struct rig_request {
    const stereo_calibration *calibration; /* the caller's */
    extent input_size;                     /* before the downscale */
    int downscale;
    view_choice view;
} rig_request;

/* Sets config->rig for the frame, whose size the config has. The lease then holds that rig, in
 * place of its earlier ones. Only in a video does one frame settle the order for the next. */
stereo_status rig_cache_choose(rig_cache *self, const rig_request *request,
                               const stereo_frame *frame, bool video, stereo_config *config,
                               rig_lease *lease, stereo_error *error);

void rig_cache_forget_order(rig_cache *self);

void rig_cache_free(rig_cache *self);

#endif
