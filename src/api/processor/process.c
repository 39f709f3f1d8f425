/* Matching a pair alone, on a matcher that threads take turns at, and completing any result. */
#include "api/processor/processor.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/params.h"

enum {
    VIDEO_COUNTED_ROWS = 24, /* on a GPU, counting all would take longer than matching them */
    FEW_PATCHES_DIVISOR = 10
};

static bool few_patches_match(survey_totals patches) {
    return patches.matched * FEW_PATCHES_DIVISOR < patches.tried;
}

static map_counts count_frame(const job *work) {
    map_counts counts = count_map(&work->config, &work->params, &work->frame, VIDEO_COUNTED_ROWS);
    /* Without the confidence, only the survey can tell that a filled map is mostly guessed. */
    const survey_totals patches = work->notes.survey;
    if (params_fill(&work->params) && !work->frame.confidence && few_patches_match(patches))
        counts.measured = counts.unmasked / patches.tried * patches.matched;
    return counts;
}

static void add_warnings(stereo_processor *self, job *work) {
    const bool video = self->options.video;
    if (!video)
        work->counts = count_map(&work->config, &work->params, &work->frame, ALL_ROWS);
    const pair_facts facts = {.option_prefix = self->options.option_prefix,
                              .asked = &self->given.params,
                              .searched = &work->params,
                              .rig = work->config.rig,
                              .diagnosis = work->result.diagnosis,
                              .counts = video ? count_frame(work) : work->counts,
                              .excess = work->notes.survey.excess,
                              .few_patches_match = few_patches_match(work->notes.survey),
                              .is_mosaic = work->is_mosaic,
                              .blind = work->notes.blind,
                              .outgrew_range = work->notes.outgrew_range,
                              .previous = self->video.finding};
    find_warnings(&facts, &work->warnings);
    stereo_result *result = &work->result;
    result->warnings = work->warnings.items;
    result->warning_count = work->warnings.count;
    result->finding = result->warning_count ? result->warnings[0].code : STEREO_FINDING_NONE;
    result->finding_changed = result->finding != facts.previous;
    if (video)
        self->video.finding = result->finding;
}

stereo_status complete_job(stereo_processor *self, job *work, matcher_cache *references,
                           stereo_error *error) {
    stereo_status status = self->options.verify ? job_verify(work, references, error) : STEREO_OK;
    if (!status && work->right_mask)
        mask_by_partners(&work->config, work->right_mask, &work->frame);
    if (status || (status = job_unwarp(work, error)))
        return status;
    add_warnings(self, work);
    return job_make_result(work, self->options.outputs, error);
}

stereo_status deliver_job(job *work, stereo_status status, const stereo_result **result) {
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
    work->result.startup_ms = now_ms() - start;
    status = stereo_match(entry->matcher, &work->frame, error);
    job_describe_matcher(work, entry->matcher);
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
    if (!status && self->options.outputs & STEREO_WANT_RIGHT_VIEW)
        status = right_view_match(&work->right, &self->matchers, &work->config, &work->params,
                                  &work->frame, work->right_mask, error);
    pthread_mutex_unlock(&self->matchers_lock);
    if (status)
        return status;
    matcher_cache references = {0}; /* the thread's own, since the reference is slow */
    status = complete_job(self, work, &references, error);
    matcher_cache_free(&references);
    return status;
}

stereo_status check_result_call(const stereo_processor *self, const stereo_result **result,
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
    if (check_result_call(self, result, error))
        return STEREO_ERROR_ARGUMENT;
    if (self->video.in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "pairs are in flight; stereo_processor_wait for them first");
    if (self->options.video) {
        const stereo_status status = stereo_processor_submit(self, pair, error);
        return status ? status : stereo_processor_wait(self, result, error);
    }
    job *work = processor_take_job(self);
    return work ? deliver_job(work, process_alone(self, pair, work, error), result)
                : out_of_memory(error);
}
