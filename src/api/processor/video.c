/* A video's queue. It has one matcher at a time, so that memory_limit holds. */
#include "api/processor/processor.h"
#include "core/clock.h"
#include "core/error.h"

static job **queue_place(video_state *video, int index) {
    return &video->queue[(video->oldest + index) % MAX_QUEUE_DEPTH];
}

static stereo_status wait_for_matcher(job *work, stereo_error *error) {
    if (!work->matcher)
        return work->notes.failure
                   ? FAIL(error, work->notes.failure, "the frame was lost when the device failed")
                   : STEREO_OK;
    const double start = now_ms();
    work->notes.failure = stereo_wait(work->matcher, error);
    work->result.match_ms += now_ms() - start;
    job_describe_matcher(work, work->matcher);
    work->matcher = NULL;
    return work->notes.failure;
}

/* Finishes the frames in flight, and then takes a matcher for this one, without a history. */
static stereo_status start_afresh(stereo_processor *self, job *work, stereo_error *error) {
    video_state *video = &self->video;
    stereo_status status = STEREO_OK;
    for (int i = 0; i < video->in_flight && !status; i++)
        status = wait_for_matcher(*queue_place(video, i), error);
    cached_matcher *entry;
    if (status || (status = matcher_cache_fetch(&self->matchers, &work->config, &work->params,
                                                &entry, error)))
        return status;
    matcher_cache_keep_latest(&self->matchers);
    if (!video->buffer_owner) {
        video->buffer_owner = entry->matcher;
        entry->lends_buffers = true;
    }
    work->notes.starts_afresh = true;
    return stereo_matcher_reset(entry->matcher, error);
}

/* Even a blind frame needs some matcher, for its buffers and its description. */
static bool needs_fresh_start(const stereo_processor *self, const job *work) {
    if (work->notes.blind)
        return !self->matchers.first;
    return !self->video.is_continuous ||
           !matcher_cache_is_latest(&self->matchers, &work->config, &work->params);
}

static stereo_status submit_frame(stereo_processor *self, job *work, stereo_error *error) {
    const double start = now_ms();
    video_state *video = &self->video;
    stereo_status status =
        needs_fresh_start(self, work) ? start_afresh(self, work, error) : STEREO_OK;
    if (status || (status = job_reserve_map(work, video->buffer_owner, error)))
        return status;
    work->result.startup_ms = now_ms() - start;
    stereo_matcher *matcher = self->matchers.first->matcher;
    if (work->notes.blind) {
        job_invalidate_map(work);
        job_describe_matcher(work, matcher);
    } else if ((status = stereo_submit(matcher, &work->frame, error))) {
        return status;
    }
    work->matcher = work->notes.blind ? NULL : matcher;
    video->is_continuous = !work->notes.blind;
    work->result.match_ms = now_ms() - start;
    *queue_place(video, video->in_flight++) = work;
    return STEREO_OK;
}

stereo_status stereo_processor_submit(stereo_processor *self, const stereo_pair *pair,
                                      stereo_error *error) {
    if (!self || !self->options.video)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "only a processor for video has a queue; set `video` in its options");
    if (self->video.in_flight == self->config.queue_depth)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "the queue is full; call stereo_processor_wait first, or raise queue_depth");
    job *work = processor_take_job(self);
    if (!work)
        return out_of_memory(error);
    stereo_status status = decide_pair(self, pair, &self->video.decided, work, error);
    if (status || (status = submit_frame(self, work, error)))
        stereo_result_release(&work->result);
    return status;
}

stereo_status stereo_processor_wait(stereo_processor *self, const stereo_result **result,
                                    stereo_error *error) {
    if (check_result_call(self, result, error))
        return STEREO_ERROR_ARGUMENT;
    video_state *video = &self->video;
    if (!video->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "the queue is empty; call stereo_processor_submit first");
    job *work = *queue_place(video, 0);
    video->oldest = (video->oldest + 1) % MAX_QUEUE_DEPTH;
    video->in_flight--;
    stereo_status status = wait_for_matcher(work, error);
    if (!status)
        status = complete_job(self, work, &video->references, error);
    return deliver_job(work, status, result);
}
