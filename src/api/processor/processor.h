/* The processor's state. processor.c makes and frees it, decide.c looks at a pair before it is
 * matched, and process.c matches it and completes the result. */
#ifndef STEREO_API_PROCESSOR_PROCESSOR_H
#define STEREO_API_PROCESSOR_PROCESSOR_H

#include "api/processor/job.h"
#include "api/processor/rig_cache.h"
#include "core/arena.h"
#include "core/backend.h"

/* What is decided once in a video, and otherwise for each pair. The camera order is the rig
 * cache's. */
typedef struct decisions {
    int width, height; /* 0 until a pair has been accepted */
    sample_mapping samples;
    stereo_params params; /* the range is STEREO_AUTO until then */
} decisions;

typedef struct video_state {
    decisions decided;
    stereo_matcher *buffer_owner; /* the first matcher, which is kept for its buffers */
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

#endif
