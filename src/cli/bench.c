/* stereo bench: verified timings for each pair, preset, back end and kernel variant. */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/measure.h"
#include "cli/synthetic_pair.h"

typedef struct workload {
    extent size;
    int disparities;
} workload;

static const workload WORKLOADS[] = {{{1242, 375}, 128}, {{1920, 1080}, 128}, {{3840, 2160}, 256}};

enum {
    WORKLOAD_COUNT = sizeof WORKLOADS / sizeof *WORKLOADS,
    OTHER_SIZE_DISPARITIES = 128
};

typedef struct bench {
    options given;
    stereo_backend backends[2];
    int backend_count;
    bool every_variant;

    image_pair pair;
    match_setup setup;
    disparity_map reference; /* for the pair and preset in hand; made when first needed */

    int rows_printed;
    exit_status status; /* a failed measurement does not stop the others */
} bench;

static bool succeeded(bench *run, exit_status status) {
    if (status > run->status)
        run->status = status;
    return status == EXIT_DONE;
}

static bool is_verified(const measurement *result) {
    return !result->host.difference.pixels && !result->resident.difference.pixels;
}

static void print_json(const bench *run, const stereo_matcher_info *info,
                       const measurement *result) {
    json_object object = {0};
    json_setup(&object, &run->setup, info);
    json_number(&object, "resident_ms", result->resident.median_ms);
    json_number(&object, "host_ms", result->host.median_ms);
    json_integer(&object, "resident_runs", result->resident.runs);
    json_integer(&object, "host_runs", result->host.runs);
    json_number(&object, "valid_percent", count_pixels(&run->reference).valid_percent);
    json_boolean(&object, "verified", is_verified(result));
    json_end(&object);
}

static void print_row(bench *run, const stereo_matcher_info *info, const measurement *result) {
    if (!run->rows_printed++)
        printf("stereo %s, window %d\n%-15s %-6s %-8s %11s %10s %-8s %-9s %-9s %s\n",
               stereo_version(), run->setup.params.window, "size", "method", "preset",
               "resident ms", "host ms", "verified", "back end", "variant", "device");
    char size[40];
    snprintf(size, sizeof size, "%dx%dx%d", run->setup.config.width, run->setup.config.height,
             run->setup.params.disparities);
    printf("%-15s %-6s %-8s %11.3f %10.3f %-8s %-9s %-9s %s\n", size,
           keyword_for(METHOD_NAMES, (int)run->setup.params.method),
           keyword_for(PRESET_NAMES, (int)run->setup.preset), result->resident.median_ms,
           result->host.median_ms, is_verified(result) ? "yes" : "NO",
           keyword_for(BACKEND_NAMES, (int)info->backend), *info->variant ? info->variant : "-",
           info->device);
}

static void bench_matcher(bench *run, stereo_matcher *matcher, const stereo_matcher_info *info) {
    if (!run->reference.values &&
        !succeeded(run, match_reference(&run->setup, &run->pair, &run->reference))) {
        free(run->reference.values);
        run->reference.values = NULL;
        return;
    }
    stereo_error error;
    measurement result;
    if (!succeeded(
            run, exit_for(measure(matcher, &run->pair, &run->reference, &result, &error), &error)))
        return;
    if (run->given.json)
        print_json(run, info, &result);
    else
        print_row(run, info, &result);
    fflush(stdout);
    if (succeeded(run, report_difference(&result.host.difference)))
        succeeded(run, report_difference(&result.resident.difference));
}

/* Returns whether the matcher could be made; `info` then says what the library chose. */
static bool bench_config(bench *run, const stereo_config *config, stereo_matcher_info *info) {
    stereo_error error;
    stereo_matcher *matcher;
    stereo_status status = stereo_matcher_create(config, &run->setup.params, &matcher, &error);
    if (!succeeded(run, exit_for(status, &error)))
        return false;
    *info = (stereo_matcher_info){.size = sizeof *info};
    stereo_matcher_describe(matcher, info);
    bench_matcher(run, matcher, info);
    stereo_matcher_destroy(matcher);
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

static void bench_backend(bench *run, stereo_backend backend) {
    stereo_config config = run->setup.config;
    config.backend = backend;
    stereo_matcher_info chosen, other;
    stereo_device_info device;
    if (!bench_config(run, &config, &chosen) || !run->every_variant ||
        chosen.backend != STEREO_BACKEND_OPENCL || !find_device(chosen.device, &device))
        return;
    config.backend = STEREO_BACKEND_OPENCL;
    for (char *rest = device.variants; (config.variant = strsep(&rest, " "));)
        if (strcmp(config.variant, chosen.variant) != 0)
            bench_config(run, &config, &other);
}

/* Wrong usage would only be reported again for each measurement. */
static bool goes_on(const bench *run) {
    return run->status != EXIT_USAGE;
}

static void bench_pair(bench *run, options given) {
    int only_preset = given.preset;
    for (const keyword *preset = PRESET_NAMES; preset->word && goes_on(run); preset++) {
        given.preset = preset->value;
        if (given.preset != given_or(only_preset, given.preset) ||
            !succeeded(run, setup_from_options(&given, &run->setup)) ||
            !succeeded(run, setup_for_pair(&given, &run->pair, &run->setup)))
            continue;
        for (int i = 0; i < run->backend_count && goes_on(run); i++)
            bench_backend(run, run->backends[i]);
        free(run->reference.values);
        run->reference.values = NULL;
    }
    pair_free(&run->pair);
}

static void bench_files(bench *run, const char *left, const char *right) {
    stereo_error error;
    if (!pair_read(left, right, IMAGE_GREY, &run->pair, &error)) {
        run->status = STOP(EXIT_FAILED, "%s", error.message);
        return;
    }
    pair_narrow(&run->pair);
    bench_pair(run, run->given);
}

static void bench_workload(bench *run, workload load) {
    options given = run->given;
    given.disparities = given_or(given.disparities, load.disparities);
    if (synthesize_pair(load.size.width, load.size.height, given_or(given.min_disparity, 0),
                        range_is_estimated(&given) ? load.disparities : given.disparities,
                        &run->pair))
        bench_pair(run, given);
    else
        succeeded(run, STOP(EXIT_FAILED, "there is not enough memory; try a smaller --size"));
}

static workload workload_of_size(extent size) {
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        if (WORKLOADS[i].size.width == size.width && WORKLOADS[i].size.height == size.height)
            return WORKLOADS[i];
    return (workload){size, OTHER_SIZE_DISPARITIES};
}

static void choose_backends(bench *run) {
    const options *given = &run->given;
    if (given->backend != UNSET || given->device || given->variant) {
        run->backends[run->backend_count++] = given_or(given->backend, STEREO_BACKEND_OPENCL);
        return;
    }
    stereo_error error;
    int count;
    if (stereo_device_count(&count, &error) == STEREO_OK)
        run->backends[run->backend_count++] = STEREO_BACKEND_OPENCL;
    else
        WARN("timing the CPU only: %s", error.message);
    run->backends[run->backend_count++] = STEREO_BACKEND_CPU;
}

static exit_status run_bench(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 0 && operand_count != 2)
        return STOP(EXIT_USAGE, "bench takes LEFT and RIGHT, or no file names, but got %d",
                    operand_count);
    if (operand_count && given->size.width)
        return STOP(EXIT_USAGE, "--size is for the synthetic pair; leave it or the files out");
    /* Naming a back end and a pair asks for what the main job would run, and nothing else. */
    bench run = {.given = *given,
                 .every_variant = !given->variant && !(operand_count && given->backend != UNSET)};
    if (!succeeded(&run, setup_from_options(given, &run.setup)))
        return run.status;
    choose_backends(&run);
    if (operand_count)
        bench_files(&run, operands[0], operands[1]);
    else if (given->size.width)
        bench_workload(&run, workload_of_size(given->size));
    else
        for (int i = 0; i < WORKLOAD_COUNT && goes_on(&run); i++)
            bench_workload(&run, WORKLOADS[i]);
    return run.status;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "[LEFT RIGHT]",
    .purpose = "time and verify the back ends",
    .details = "Without files, times synthetic pairs of 1242x375x128, 1920x1080x128 and\n"
               "3840x2160x256, with each preset, on each OpenCL kernel variant and on the CPU.\n"
               "Options narrow that. Times are medians after warm-up: 'resident' with the images\n"
               "and the result on the device, 'host' from host memory to host memory.\n"
               "\n"
               "Examples:\n"
               "  stereo bench --size 1280x720 --disparities 96\n"
               "  stereo bench --backend opencl --preset standard --json left.png right.png\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_BENCH,
    .run = run_bench,
};
