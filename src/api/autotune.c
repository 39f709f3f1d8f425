#include "api/autotune.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stereo/timing.h>

#include "api/tuning.h"
#include "core/clock.h"
#include "core/integer.h"
#include "core/notice.h"

enum {
    /* The winner serves every later size, so the trial is neither tiny nor slow. */
    MIN_WIDTH = 320,
    MIN_HEIGHT = 240,
    MAX_WIDTH = 1280,
    MAX_HEIGHT = 720,
    MAX_CELLS = MAX_WIDTH * MAX_HEIGHT * 64,

    CANDIDATE_LIMIT_MS = 6000, /* not counting compilation, which cannot be interrupted */
    LAST_START_MS = 15000,     /* for a variant that the device would not get by default */
    SURFACE_SIDE = 64
};

typedef struct tuner {
    const stereo_config *caller;
    const stereo_params *params;
    device_list devices;
    stereo_config config; /* what the candidates share */
    stereo_frame frame;   /* the trial pair, with the reference's result */
    double deadline_ms;
    preference winner;
    double winner_ms;
} tuner;

/* Squares of noise at various disparities. The user's own first frame may be black, which would
 * verify nothing. */
static void paint_pair(const tuner *self, uint8_t *left, uint8_t *right) {
    const int width = self->config.width;
    uint32_t random = 1;
    for (int y = 0; y < self->config.height; y++, left += width, right += width) {
        for (int x = 0; x < width; x++)
            right[x] = (uint8_t)((random = random * 1664525 + 1013904223) >> 24);
        for (int x = 0; x < width; x++) {
            const int surface = x / SURFACE_SIDE * 5 + y / SURFACE_SIDE * 11;
            const int disparity = self->params->min_disparity + surface % self->params->disparities;
            left[x] = right[clamp_int(x - disparity, 0, width - 1)] ^ (right[x] & 15);
        }
    }
}

static bool match_with_reference(const tuner *self) {
    stereo_config config = self->config;
    config.backend = STEREO_BACKEND_REFERENCE;
    stereo_matcher *matcher;
    const bool matched = !stereo_matcher_create(&config, self->params, &matcher, NULL) &&
                         !stereo_match(matcher, &self->frame, NULL);
    stereo_matcher_destroy(matcher);
    return matched;
}

static int is_past_deadline(void *user, double done) {
    (void)done;
    return now_ms() > ((const tuner *)user)->deadline_ms;
}

static const char *name_of(const preference *candidate) {
    return candidate->device == PREFERS_CPU ? "the CPU" : candidate->variant;
}

/* Infinity if the candidate fails, overruns its limit, or is wrong. */
static double median_ms(tuner *self, const preference *candidate) {
    char index[16];
    snprintf(index, sizeof index, "%d", (int)candidate->device);
    stereo_config config = self->config;
    config.progress = is_past_deadline;
    config.user = self;
    if (candidate->device != PREFERS_CPU) {
        config.backend = STEREO_BACKEND_OPENCL;
        config.device = index;
        config.variant = candidate->variant;
        if (!config.max_work_group)
            config.max_work_group = candidate->max_work_group;
    }
    stereo_timing timing = {.size = sizeof timing};
    stereo_difference difference = {.size = sizeof difference};
    stereo_matcher *matcher;
    stereo_status status = stereo_matcher_create(&config, self->params, &matcher, NULL);
    self->deadline_ms = now_ms() + CANDIDATE_LIMIT_MS;
    if (!status)
        status = stereo_matcher_time(matcher, &self->frame, &timing, &difference, NULL);
    stereo_matcher_destroy(matcher);
    if (difference.pixels)
        NOTIFY(self->caller, "tuning leaves out %s, whose map differs from the reference's",
               name_of(candidate));
    return status || difference.pixels ? INFINITY : timing.median_ms;
}

static void try_candidate(tuner *self, preference candidate) {
    const double time = median_ms(self, &candidate);
    if (time < self->winner_ms) {
        self->winner = candidate;
        self->winner_ms = time;
    }
}

static preference preference_for(int gpu_index, const variant *kernels) {
    preference candidate = {.device = gpu_index};
    snprintf(candidate.variant, sizeof candidate.variant, "%s", kernels->name);
    return candidate;
}

static bool save_winner(const tuner *self) {
    const char *folder = self->config.cache_dir;
    if (tuning_write(folder, self->params->method, &self->devices, self->winner))
        return true;
    const char *cause = strerror(errno);
    NOTIFY(self->caller, "the tuning was not saved: cannot write in %s: %s", folder, cause);
    return false;
}

/* Saves before each further variant, so that one which crashes the driver does so only once. If no
 * candidate finishes, the default is saved. */
static void compare_candidates(tuner *self, int gpu_index, const preference *earlier) {
    const device *target = &self->devices.devices[gpu_index];
    const double last_start = now_ms() + LAST_START_MS;
    const preference by_default = preference_for(gpu_index, variant_at(target, 0));
    self->winner = by_default;
    self->winner_ms = INFINITY;
    try_candidate(self, (preference){.device = PREFERS_CPU});
    if (earlier && earlier->device != PREFERS_CPU)
        try_candidate(self, *earlier); /* it may have another device or work-group size */
    try_candidate(self, by_default);
    for (int rank = 1;; rank++) {
        if (!save_winner(self))
            return;
        if (!variant_at(target, rank) || now_ms() > last_start)
            break;
        try_candidate(self, preference_for(gpu_index, variant_at(target, rank)));
    }
    NOTIFY(self->caller, "for this method, auto now takes %s%s; `stereo bench --tune` tunes again",
           self->winner.device == PREFERS_CPU ? "" : "OpenCL with the variant ",
           name_of(&self->winner));
}

static stereo_config trial_config(const stereo_config *given, const stereo_params *params) {
    const int width = clamp_int(given->width, MIN_WIDTH, MAX_WIDTH);
    const int height = clamp_int(given->height, MIN_HEIGHT, MAX_HEIGHT);
    return (stereo_config){.size = sizeof(stereo_config),
                           .width = width,
                           .height = min_int(height, MAX_CELLS / (width * params->disparities)),
                           .output = given->output,
                           .confidence = given->confidence,
                           .backend = STEREO_BACKEND_CPU,
                           .threads = given->threads,
                           .memory_limit = given->memory_limit,
                           .max_work_group = given->max_work_group,
                           .cache_dir = given->cache_dir};
}

static void run_trial(tuner *self, int gpu_index, const preference *earlier) {
    const size_t pixels = (size_t)self->config.width * self->config.height;
    uint8_t *memory = malloc(pixels * (sizeof(float) + 3));
    if (!memory)
        return;
    uint8_t *left = memory + pixels * sizeof(float), *right = left + pixels;
    self->frame = (stereo_frame){.size = sizeof self->frame,
                                 .left = left,
                                 .right = right,
                                 .disparity = memory,
                                 .confidence = self->config.confidence ? right + pixels : NULL};
    paint_pair(self, left, right);
    if (match_with_reference(self)) {
        NOTIFY(self->caller, "timing %s against the CPU, once; name a back end to skip this",
               self->devices.devices[gpu_index].info.name);
        compare_candidates(self, gpu_index, earlier);
    }
    free(memory);
}

static bool knows_every_variant(const preference *saved, const device *target) {
    for (int rank = 0; variant_at(target, rank); rank++)
        if (!tuning_knows(saved, variant_at(target, rank)))
            return false;
    return true;
}

void autotune(const stereo_config *config, const stereo_params *params) {
    if (config->backend != STEREO_BACKEND_AUTO || config->device || config->variant)
        return;
    stereo_params unlimited = *params; /* the trial has no rig */
    unlimited.min_depth = unlimited.max_depth = 0;
    unlimited.match_scale = 1; /* its size is chosen already */
    tuner self = {.caller = config, .params = &unlimited, .config = trial_config(config, params)};
    device_list_all(&self.devices, NULL);
    const int gpu_index = default_gpu(&self.devices);
    if (gpu_index == PREFERS_CPU || !self.devices.devices[gpu_index].info.unified_memory)
        return;
    preference saved;
    const bool was_tuned = tuning_read(config->cache_dir, params->method, &self.devices, &saved);
    if (was_tuned && knows_every_variant(&saved, &self.devices.devices[gpu_index]))
        return;
    /* Otherwise every start would pay for it. */
    if (cache_is_writable(config->cache_dir))
        run_trial(&self, gpu_index, was_tuned ? &saved : NULL);
}
