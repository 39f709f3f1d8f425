#include "cli/commands/bench_run.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_TUNED_GROUP = 16
};

bool bench_succeeded(bench *run, exit_status status) {
    run->status = worse_of(run->status, status);
    return status == EXIT_DONE;
}

static bool has_reference(bench *run) {
    if (!run->reference.values &&
        !bench_succeeded(run, match_reference(&run->setup, &run->pair, &run->reference))) {
        free(run->reference.values);
        run->reference.values = NULL;
    }
    return run->reference.values != NULL;
}

/* Returns whether it ran, right or wrong. */
static bool bench_config(bench *run, const stereo_config *config, bench_result *result) {
    *result = (bench_result){.setup = run->setup, .info.size = sizeof result->info};
    result->setup.config = *config;
    stereo_error error;
    stereo_matcher *matcher;
    stereo_status status = stereo_matcher_create(config, &run->setup.params, &matcher, &error);
    bool ran = status == STEREO_OK && has_reference(run);
    if (ran)
        status = measure(matcher, &run->pair, &run->reference, &result->times, &error);
    stereo_matcher_describe(matcher, &result->info);
    stereo_matcher_destroy(matcher);
    run->hopeless |= status == STEREO_ERROR_ARGUMENT || status == STEREO_ERROR_NO_DEVICE;
    if (!bench_succeeded(run, exit_for(status, &error)) || !ran)
        return false;

    result->valid_percent = count_pixels(&run->reference).valid_percent;
    if (!run->rows_printed++ && !run->given.json)
        print_table_head(&run->setup.params, run->backends[0] == STEREO_BACKEND_OPENCL ||
                                                 run->backends[0] == STEREO_BACKEND_AUTO);
    print_result(result, run->given.json);
    if (bench_succeeded(run, report_difference(&result->times.host.difference)))
        bench_succeeded(run, report_difference(&result->times.resident.difference));
    const timing *best = &run->winner.times.host;
    if (is_verified(result) && (!best->runs || result->times.host.median_ms < best->median_ms))
        run->winner = *result;
    return true;
}

static bool bench_shapes(bench *run, stereo_config config, bench_result *result) {
    if (!bench_config(run, &config, result))
        return false;
    bench_result smaller = *result;
    const bool varies = run->given.tune && !config.max_work_group;
    while (varies && (config.max_work_group = smaller.info.max_work_group / 2) >= LEAST_TUNED_GROUP)
        if (!bench_config(run, &config, &smaller))
            break;
    return true;
}

static bool find_device(const char *name, stereo_device_info *device) {
    *device = (stereo_device_info){.size = sizeof *device};
    int count = 0;
    stereo_device_count(&count, NULL);
    for (int index = 0; index < count; index++)
        if (stereo_device_describe(index, device, NULL) == STEREO_OK &&
            strcmp(device->name, name) == 0)
            return true;
    return false;
}

void bench_backend(bench *run, stereo_backend backend) {
    stereo_config config = run->setup.config;
    config.backend = backend;
    bench_result first, other;
    stereo_device_info device;
    if (!bench_shapes(run, config, &first) || !run->every_variant ||
        first.info.backend != STEREO_BACKEND_OPENCL || !find_device(first.info.device, &device))
        return;
    config.backend = STEREO_BACKEND_OPENCL;
    for (char *rest = device.variants; (config.variant = strsep(&rest, " "));)
        if (strcmp(config.variant, first.info.variant) != 0)
            bench_shapes(run, config, &other);
}

void bench_save_winner(bench *run) {
    bench_result *winner = &run->winner;
    if (!winner->times.host.runs)
        return;
    stereo_config config = winner->setup.config;
    config.backend = winner->info.backend;
    config.variant = winner->info.variant;
    stereo_error error;
    stereo_matcher *matcher;
    if (stereo_matcher_create(&config, &winner->setup.params, &matcher, &error) ||
        stereo_matcher_prefer(matcher, config.cache_dir, &error))
        bench_succeeded(run, STOP(EXIT_FAILED, "the winner was not saved: %s", error.message));
    else
        print_winner(winner, run->given.json);
    stereo_matcher_destroy(matcher);
    winner->times.host.runs = run->rows_printed = 0;
}
