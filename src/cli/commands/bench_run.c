#include "commands/bench_run.h"

#include <stdio.h>
#include <string.h>

enum {
    LEAST_TUNED_GROUP = 16,
    LONG_REFERENCE_MS = 200 /* beside so long a run, a cold start counts for little */
};

bool bench_succeeded(bench *run, exit_status status) {
    run->status = worse_of(run->status, status);
    return status == EXIT_DONE;
}

static stereo_status measure(const bench *run, stereo_matcher *matcher, bool resident,
                             measurement *result, stereo_error *error) {
    const stereo_image *left = run->reference->grey[0], *right = run->reference->grey[1];
    const stereo_frame frame = {.size = sizeof frame,
                                .left = left->pixels,
                                .right = right->pixels,
                                .left_stride = left->stride,
                                .right_stride = right->stride,
                                .disparity = (void *)run->reference->disparity};
    result->timing.size = sizeof result->timing;
    result->timing.resident = resident;
    result->difference.size = sizeof result->difference;
    return stereo_matcher_time(matcher, &frame, &result->timing, &result->difference, error);
}

/* The result brings its config and the number of runs. */
static stereo_status measure_config(const bench *run, bench_result *result, stereo_error *error) {
    stereo_matcher *matcher;
    stereo_status status =
        stereo_matcher_create(&result->config, run->reference->params, &matcher, error);
    if (status != STEREO_OK)
        return status;
    status = measure(run, matcher, false, &result->host, error);
    stereo_matcher_describe(matcher, &result->match.matcher);
    result->resident = result->host;
    if (status == STEREO_OK && result->match.matcher.backend == STEREO_BACKEND_OPENCL)
        status = measure(run, matcher, true, &result->resident, error);
    stereo_matcher_destroy(matcher);
    return status;
}

/* Repeating a slow reference would take longer than all the rest, so its one run stands. */
static stereo_timing time_reference(const bench *run) {
    bench_result again = {.config = run->blank.config,
                          .match.matcher.size = sizeof again.match.matcher};
    again.config.backend = STEREO_BACKEND_REFERENCE;
    again.config.device = again.config.variant = NULL;
    again.config.memory_limit = 0;
    if (run->reference->match_ms < LONG_REFERENCE_MS && !measure_config(run, &again, NULL))
        return again.host.timing;
    return (stereo_timing){.runs = 1, .median_ms = run->reference->match_ms};
}

typedef struct index_text {
    char text[16];
} index_text;

static index_text text_of(int index) {
    index_text made;
    snprintf(made.text, sizeof made.text, "%d", index);
    return made;
}

/* A matcher tells only its device's name, which two devices may share. */
static void identify_device(bench_result *result) {
    const char *wanted = result->config.device;
    stereo_device_info device = {.size = sizeof device};
    for (int index = 0; stereo_device_describe(index, &device, NULL) == STEREO_OK; index++) {
        const bool is_named = wanted && strcmp(wanted, text_of(index).text) == 0;
        if (strcmp(device.name, result->match.matcher.device) != 0 ||
            (result->device_index >= 0 && !is_named && !device.is_default))
            continue;
        result->device_index = index;
        result->device = device;
        if (is_named)
            return;
    }
}

/* Returns whether it ran, right or wrong. */
static bool bench_config(bench *run, const stereo_config *config, bench_result *result) {
    *result = run->blank;
    result->config = *config;
    stereo_error error;
    const stereo_status status = measure_config(run, result, &error);
    run->fatal |= status == STEREO_ERROR_ARGUMENT || status == STEREO_ERROR_NO_DEVICE;
    if (!bench_succeeded(run, exit_for(status, &error)))
        return false;
    if (result->match.matcher.backend == STEREO_BACKEND_OPENCL)
        identify_device(result);
    print_result(&run->report, result);
    if (bench_succeeded(run, report_difference(&result->host.difference)))
        bench_succeeded(run, report_difference(&result->resident.difference));
    run->frames_ms += result->host.timing.median_ms + result->resident.timing.median_ms;
    const stereo_timing *best = &run->winner.host.timing;
    if (is_verified(result) && (!best->runs || result->host.timing.median_ms < best->median_ms))
        run->winner = *result;
    return true;
}

static bool bench_shapes(bench *run, stereo_config config, bench_result *result) {
    if (!bench_config(run, &config, result))
        return false;
    bench_result smaller = *result;
    const bool varies = run->given.tune && !config.max_work_group;
    while (varies &&
           (config.max_work_group = smaller.match.matcher.max_work_group / 2) >= LEAST_TUNED_GROUP)
        if (!bench_config(run, &config, &smaller))
            break;
    return true;
}

static void bench_variants(bench *run, stereo_config config, bool every_variant) {
    bench_result first, other;
    if (!bench_shapes(run, config, &first) || !every_variant || first.device_index < 0)
        return;
    const index_text index = text_of(first.device_index);
    config.backend = STEREO_BACKEND_OPENCL;
    config.device = index.text;
    for (char *rest = first.device.variants; (config.variant = strsep(&rest, " "));)
        if (strcmp(config.variant, first.match.matcher.variant) != 0)
            bench_shapes(run, config, &other);
}

static bool has_variant(stereo_device_info device, const char *name) {
    for (char *rest = device.variants; rest;)
        if (strcmp(strsep(&rest, " "), name) == 0)
            return true;
    return false;
}

/* Leaves out those that lack a named variant. If all do, the default device reports that. */
static void bench_devices(bench *run, bool every_variant) {
    stereo_config config = run->blank.config;
    stereo_device_info device = {.size = sizeof device};
    int timed = 0;
    for (int i = 0; run->every_device && !stereo_device_describe(i, &device, NULL); i++) {
        if (run->fatal || (config.variant && !has_variant(device, config.variant)))
            continue;
        const index_text index = text_of(i);
        config.device = index.text;
        bench_variants(run, config, every_variant);
        timed++;
    }
    if (!timed)
        bench_variants(run, run->blank.config, every_variant);
}

void bench_backends(bench *run, bool every_variant) {
    run->blank.device_index = -1;
    run->blank.host.timing.wanted_runs = given_or(run->given.runs, 0);
    run->blank.reference = time_reference(run);
    run->frames_ms = run->blank.reference.median_ms;
    bench_devices(run, every_variant);
    stereo_config on_cpu = run->blank.config;
    on_cpu.backend = STEREO_BACKEND_CPU;
    if (run->with_cpu && !run->fatal)
        bench_variants(run, on_cpu, false);
}

void bench_save_winner(bench *run) {
    const bench_result *winner = &run->winner;
    if (!winner->host.timing.runs)
        return;
    const index_text index = text_of(winner->device_index);
    stereo_config config = winner->config;
    config.backend = winner->match.matcher.backend;
    config.device = winner->device_index >= 0 ? index.text : NULL;
    config.variant = winner->match.matcher.variant;
    stereo_error error;
    stereo_matcher *matcher;
    if (stereo_matcher_create(&config, &winner->match.params, &matcher, &error) ||
        stereo_matcher_prefer(matcher, config.cache_dir, &error))
        bench_succeeded(run, STOP(EXIT_FAILED, "the winner was not saved: %s", error.message));
    else
        print_winner(&run->report, winner);
    stereo_matcher_destroy(matcher);
}
