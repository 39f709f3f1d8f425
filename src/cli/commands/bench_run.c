#include "commands/bench_run.h"

#include <string.h>

enum {
    LEAST_TUNED_GROUP = 16
};

bool bench_succeeded(bench *run, exit_status status) {
    run->status = worse_of(run->status, status);
    return status == EXIT_DONE;
}

static stereo_status measure(stereo_matcher *matcher, const stereo_result *reference, bool resident,
                             measurement *result, stereo_error *error) {
    const stereo_image *left = reference->grey[0], *right = reference->grey[1];
    const stereo_frame frame = {.size = sizeof frame,
                                .left = left->pixels,
                                .right = right->pixels,
                                .left_stride = left->stride,
                                .right_stride = right->stride,
                                .disparity = (void *)reference->disparity};
    *result = (measurement){.timing = {.size = sizeof result->timing, .resident = resident},
                            .difference = {.size = sizeof result->difference}};
    return stereo_matcher_time(matcher, &frame, &result->timing, &result->difference, error);
}

static stereo_status measure_config(const stereo_result *reference, bench_result *result,
                                    stereo_error *error) {
    stereo_matcher *matcher;
    stereo_status status =
        stereo_matcher_create(&result->config, reference->params, &matcher, error);
    if (status != STEREO_OK)
        return status;
    status = measure(matcher, reference, false, &result->host, error);
    stereo_matcher_describe(matcher, &result->match.matcher);
    result->resident = result->host;
    if (status == STEREO_OK && result->match.matcher.backend == STEREO_BACKEND_OPENCL)
        status = measure(matcher, reference, true, &result->resident, error);
    stereo_matcher_destroy(matcher);
    return status;
}

/* Returns whether it ran, right or wrong. */
static bool bench_config(bench *run, const stereo_config *config, bench_result *result) {
    *result = run->blank;
    result->config = *config;
    stereo_error error;
    const stereo_status status = measure_config(run->reference, result, &error);
    run->fatal |= status == STEREO_ERROR_ARGUMENT || status == STEREO_ERROR_NO_DEVICE;
    if (!bench_succeeded(run, exit_for(status, &error)))
        return false;

    const bool uses_opencl =
        run->backends[0] == STEREO_BACKEND_OPENCL || run->backends[0] == STEREO_BACKEND_AUTO;
    if (!run->rows_printed++ && !run->given.json)
        print_table_head(&result->match.params, uses_opencl);
    print_result(result, run->given.json);
    if (bench_succeeded(run, report_difference(&result->host.difference)))
        bench_succeeded(run, report_difference(&result->resident.difference));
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
    stereo_config config = run->blank.config;
    config.backend = backend;
    bench_result first, other;
    stereo_device_info device;
    if (!bench_shapes(run, config, &first) || !run->every_variant ||
        first.match.matcher.backend != STEREO_BACKEND_OPENCL ||
        !find_device(first.match.matcher.device, &device))
        return;
    config.backend = STEREO_BACKEND_OPENCL;
    for (char *rest = device.variants; (config.variant = strsep(&rest, " "));)
        if (strcmp(config.variant, first.match.matcher.variant) != 0)
            bench_shapes(run, config, &other);
}

void bench_save_winner(bench *run) {
    bench_result *winner = &run->winner;
    if (!winner->host.timing.runs)
        return;
    stereo_config config = winner->config;
    config.backend = winner->match.matcher.backend;
    config.variant = winner->match.matcher.variant;
    stereo_error error;
    stereo_matcher *matcher;
    if (stereo_matcher_create(&config, &winner->match.params, &matcher, &error) ||
        stereo_matcher_prefer(matcher, config.cache_dir, &error))
        bench_succeeded(run, STOP(EXIT_FAILED, "the winner was not saved: %s", error.message));
    else
        print_winner(winner, run->given.json);
    stereo_matcher_destroy(matcher);
    winner->host.timing.runs = run->rows_printed = 0;
}
