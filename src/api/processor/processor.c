#include "api/processor/processor.h"

#include <stdlib.h>
#include <string.h>

#include "api/arguments.h"
#include "core/error.h"
#include "core/params.h"

enum {
    ALL_OUTPUTS = 2 * STEREO_WANT_RIGHT_VIEW - 1,
    MAX_PREFIX_BYTES = 16
};

static stereo_status accept_open_params(const stereo_params *given, stereo_params *params,
                                        stereo_error *error) {
    if (accept_struct("stereo_params", given, params, sizeof *params, error))
        return STEREO_ERROR_ARGUMENT;
    return params_check_open_range(params, error);
}

static stereo_status accept_options(const stereo_processor_options *given,
                                    stereo_processor_options *options, stereo_error *error) {
    if (given && accept_struct("stereo_processor_options", given, options, sizeof *options, error))
        return STEREO_ERROR_ARGUMENT;
    if (!options->option_prefix)
        options->option_prefix = "";
    if (check_range("the set of outputs", (int)options->outputs, 0, ALL_OUTPUTS, error) ||
        check_range("the video switch", options->video, 0, 1, error) ||
        check_range("the verify switch", options->verify, 0, 1, error) ||
        check_range("the tune switch", options->tune, 0, 1, error) ||
        check_range("the length of option_prefix", (int)strlen(options->option_prefix), 0,
                    MAX_PREFIX_BYTES, error) ||
        (options->stated_bits && check_range("stated_bits", options->stated_bits, 8, 16, error)))
        return STEREO_ERROR_ARGUMENT;
    if (options->video && options->outputs & STEREO_WANT_RIGHT_VIEW)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the right view is made for separate pairs only; turn video off");
    return STEREO_OK;
}

/* Needs the options and the parameters. */
static stereo_status accept_shared_config(stereo_processor *self, stereo_error *error) {
    const stereo_processor_options *options = &self->options;
    stereo_config config = {.size = sizeof config};
    if (options->config &&
        accept_struct("stereo_config", options->config, &config, sizeof config, error))
        return STEREO_ERROR_ARGUMENT;
    self->given.samples.given_bits = config.input_bits;
    self->given.samples.stated_bits = options->stated_bits;
    config.width = config.height = 1;
    config.rig = NULL;
    /* Only the confidence tells measured pixels from filled ones, but it would slow a video. */
    config.confidence = options->outputs & STEREO_WANT_CONFIDENCE ||
                        (params_fill(&self->given.params) && !options->video);
    if (accept_config(&config, &self->config, error))
        return STEREO_ERROR_ARGUMENT;
    self->config.input_bits = 8;
    if (!options->video)
        self->config.queue_depth = 1;
    return STEREO_OK;
}

static void keep_string(arena *memory, const char **text) {
    if (!*text)
        return;
    const size_t bytes = strlen(*text) + 1;
    char *copy = arena_take(memory, bytes, 1);
    *text = copy ? memcpy(copy, *text, bytes) : NULL;
}

static stereo_status accept_settings(stereo_processor *self, const stereo_params *params,
                                     const stereo_processor_options *options, stereo_error *error) {
    if (accept_open_params(params, &self->given.params, error) ||
        accept_options(options, &self->options, error) || accept_shared_config(self, error))
        return STEREO_ERROR_ARGUMENT;
    self->options.config = &self->config;
    self->matchers.tunes = self->options.tune;
    self->video.decided = self->given;
    keep_string(&self->strings, &self->options.option_prefix);
    keep_string(&self->strings, &self->config.device);
    keep_string(&self->strings, &self->config.variant);
    keep_string(&self->strings, &self->config.cache_dir);
    return self->strings.failed ? out_of_memory(error) : STEREO_OK;
}

stereo_status stereo_processor_create(const stereo_params *params,
                                      const stereo_processor_options *options,
                                      stereo_processor **processor, stereo_error *error) {
    if (!processor)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the processor is NULL");
    *processor = NULL;
    stereo_processor *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    *self = (stereo_processor){.rigs.lock = PTHREAD_MUTEX_INITIALIZER,
                               .matchers_lock = PTHREAD_MUTEX_INITIALIZER,
                               .jobs_lock = PTHREAD_MUTEX_INITIALIZER};
    const stereo_status status = accept_settings(self, params, options, error);
    if (status)
        stereo_processor_destroy(self);
    else
        *processor = self;
    return status;
}

void stereo_processor_destroy(stereo_processor *self) {
    if (!self)
        return;
    matcher_cache_free(&self->matchers);
    matcher_cache_free(&self->video.references);
    stereo_matcher_destroy(self->video.buffer_owner);
    buffer_free(&self->video.monitor.memory);
    rectifier_free(&self->video.rectifier);
    rig_cache_free(&self->rigs);
    while (self->jobs) {
        job *first = self->jobs;
        self->jobs = first->next;
        job_destroy(first);
    }
    arena_free(&self->strings);
    free(self);
}

stereo_status stereo_processor_reset(stereo_processor *self, stereo_error *error) {
    if (!self)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the processor is NULL");
    if (!self->options.video)
        return STEREO_OK;
    if (self->video.in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "pairs are in flight; stereo_processor_wait for them first");
    self->video.decided = self->given;
    rectifier_free(&self->video.rectifier);
    rig_cache_forget_order(&self->rigs);
    monitor_reset(&self->video.monitor);
    self->video.finding = STEREO_FINDING_NONE;
    self->video.is_continuous = false;
    return STEREO_OK;
}

stereo_status stereo_processor_buffer(stereo_processor *self, size_t bytes, void **buffer,
                                      stereo_error *error) {
    if (!self || !self->video.buffer_owner)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "buffers need a processor for video; submit its first pair before asking");
    return stereo_matcher_buffer(self->video.buffer_owner, bytes, buffer, error);
}

job *processor_take_job(stereo_processor *self) {
    pthread_mutex_lock(&self->jobs_lock);
    job *work = self->jobs;
    while (work && work->in_use)
        work = work->next;
    if (!work && (work = calloc(1, sizeof *work))) {
        work->processor = self;
        work->next = self->jobs;
        self->jobs = work;
    }
    if (work) {
        work->in_use = true;
        work->result = (stereo_result){0};
        work->counts = (map_counts){0};
        work->notes = (frame_notes){0};
    }
    pthread_mutex_unlock(&self->jobs_lock);
    return work;
}

void stereo_result_release(const stereo_result *result) {
    job *work = (job *)result;
    if (!work)
        return;
    pthread_mutex_lock(&work->processor->jobs_lock);
    work->in_use = false;
    pthread_mutex_unlock(&work->processor->jobs_lock);
}
