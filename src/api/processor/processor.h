/* The processor's state. processor.c makes and frees it, decide.c looks at a pair before it is
 * matched, process.c matches it and completes the result, and video.c queues frames. */
#ifndef STEREO_API_PROCESSOR_PROCESSOR_H
#define STEREO_API_PROCESSOR_PROCESSOR_H

#include "api/processor/job.h"
#include "api/processor/monitor.h"
#include "api/processor/rig_cache.h"
#include "core/arena.h"
#include "core/backend.h"

/* What is decided once in a video, and otherwise for each pair. The camera order is the rig
 * cache's. */
typedef struct decisions {
    int width, height; /* 0 until a pair has been accepted */
    bool masks;        /* from the first mask on, so that a video keeps to one matcher */
    sample_mapping samples;
    stereo_params params; /* the range is STEREO_AUTO until then */
} decisions;

typedef struct video_state {
    decisions decided;
    monitor monitor;
    rectifier rectifier;
    stereo_finding finding; /* of the latest result */
    bool is_continuous;     /* the latest matcher took the frame before */
    stereo_matcher
        *buffer_owner; /* the first matcher; once it is replaced, only its buffers live */
    matcher_cache references;
    job *queue[MAX_QUEUE_DEPTH];
    int oldest, in_flight;
} video_state;

struct stereo_processor {
    /* These never change. */
    stereo_processor_options options;
    stereo_config config; /* for the matchers, but for the size and the rig */
    decisions given;
    arena strings;

    rig_cache rigs;
    pthread_mutex_t matchers_lock;
    matcher_cache matchers;
    pthread_mutex_t jobs_lock;
    job *jobs;
    video_state video;
};

/* An idle job or a new one, or NULL for lack of memory. stereo_result_release hands it back. */
job *processor_take_job(stereo_processor *self);

/* Checks the pair, and fills in the job's grey frame, config, parameters and diagnosis. */
stereo_status decide_pair(stereo_processor *self, const stereo_pair *given, decisions *decided,
                          job *work, stereo_error *error);

/* Turns a matched job into its result. `references` are for `verify`. */
stereo_status complete_job(stereo_processor *self, job *work, matcher_cache *references,
                           stereo_error *error);

/* Gives the caller the result, or takes the job back after a failure. */
stereo_status deliver_job(job *work, stereo_status status, const stereo_result **result);

/* Refuses NULL for either, and clears the result. */
stereo_status check_result_call(const stereo_processor *self, const stereo_result **result,
                                stereo_error *error);

#endif
