/* Matching a pair: alone, on a matcher that threads take turns at, or queued as a video's frame. */
#include "api/processor/processor.h"
#include "core/clock.h"
#include "core/error.h"

static void describe_matcher(job *work, const stereo_matcher *matcher) {
    work->matcher_info.size = sizeof work->matcher_info;
    stereo_matcher_describe(matcher, &work->matcher_info);
}

static void add_warnings(const stereo_processor *self, job *work) {
    work->counts = count_map(&work->config, &work->params, &work->frame);
    const pair_facts facts = {.option_prefix = self->options.option_prefix,
                              .asked = &self->given.params,
                              .searched = &work->params,
                              .rig = work->config.rig,
                              .diagnosis = work->result.diagnosis,
                              .counts = work->counts};
    find_warnings(&facts, &work->warnings);
    work->result.warnings = work->warnings.items;
    work->result.warning_count = work->warnings.count;
}

static stereo_status complete(stereo_processor *self, job *work, matcher_cache *references,
                              stereo_error *error) {
    if (work->checks_map)
        add_warnings(self, work);
    const stereo_status status =
        self->options.verify ? job_verify(work, references, error) : STEREO_OK;
    return status ? status : job_make_result(work, self->options.outputs, error);
}

/* Gives the caller the result, or takes the job back after a failure. */
static stereo_status deliver(job *work, stereo_status status, const stereo_result **result) {
    if (status)
        stereo_result_release(&work->result);
    else
        *result = &work->result;
    return status;
}

/* Call it with the matchers locked. */
static stereo_status match_alone(matcher_cache *matchers, job *work, stereo_error *error) {
    const double start = now_ms();
    cached_matcher *entry;
    stereo_status status =
        matcher_cache_fetch(matchers, &work->config, &work->params, &entry, error);
    if (status || (status = stereo_matcher_reset(entry->matcher, error)))
        return status;
    status = stereo_match(entry->matcher, &work->frame, error);
    describe_matcher(work, entry->matcher);
    work->result.match_ms = now_ms() - start;
    return status;
}

static stereo_status process_alone(stereo_processor *self, const stereo_pair *pair, job *work,
                                   stereo_error *error) {
    decisions decided = self->given;
    stereo_status status = decide_pair(self, pair, &decided, work, error);
    if (status || (status = job_reserve_map(work, NULL, error)))
        return status;
    pthread_mutex_lock(&self->matchers_lock);
    status = match_alone(&self->matchers, work, error);
    pthread_mutex_unlock(&self->matchers_lock);
    if (status)
        return status;
    matcher_cache references = {0}; /* the thread's own, since the reference is slow */
    status = complete(self, work, &references, error);
    matcher_cache_free(&references);
    return status;
}

static stereo_status check_call(const stereo_processor *self, const stereo_result **result,
                                stereo_error *error) {
    if (result)
        *result = NULL;
    if (!self || !result)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the %s is NULL",
                    self ? "place for the result" : "processor");
    return STEREO_OK;
}

stereo_status stereo_process(stereo_processor *self, const stereo_pair *pair,
                             const stereo_result **result, stereo_error *error) {
    if (check_call(self, result, error))
        return STEREO_ERROR_ARGUMENT;
    if (self->video.in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "pairs are in flight; stereo_processor_wait for them first");
    if (self->options.video) {
        const stereo_status status = stereo_processor_submit(self, pair, error);
        return status ? status : stereo_processor_wait(self, result, error);
    }
    job *work = processor_take_job(self);
    return work ? deliver(work, process_alone(self, pair, work, error), result)
                : out_of_memory(error);
}

static stereo_status submit_frame(stereo_processor *self, job *work, stereo_error *error) {
    const double start = now_ms();
    video_state *video = &self->video;
    stereo_status status =
        matcher_cache_fetch(&self->matchers, &work->config, &work->params, &work->matcher, error);
    if (status)
        return status;
    if (!video->buffer_owner) {
        video->buffer_owner = work->matcher->matcher;
        work->matcher->users++;
    }
    if ((status = job_reserve_map(work, video->buffer_owner, error)) ||
        (status = stereo_submit(work->matcher->matcher, &work->frame, error)))
        return status;
    work->matcher->users++;
    work->result.match_ms = now_ms() - start;
    video->queue[(video->oldest + video->in_flight++) % MAX_QUEUE_DEPTH] = work;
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
    if (check_call(self, result, error))
        return STEREO_ERROR_ARGUMENT;
    video_state *video = &self->video;
    if (!video->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "the queue is empty; call stereo_processor_submit first");
    job *work = video->queue[video->oldest];
    video->oldest = (video->oldest + 1) % MAX_QUEUE_DEPTH;
    video->in_flight--;
    const double start = now_ms();
    const stereo_status status = stereo_wait(work->matcher->matcher, error);
    work->result.match_ms += now_ms() - start;
    describe_matcher(work, work->matcher->matcher);
    work->matcher->users--;
    return deliver(work, status ? status : complete(self, work, &video->references, error), result);
}
