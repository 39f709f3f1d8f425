/* stereo bench: verified timings for each pair, method, preset, back end and kernel variant. */
#include <stdio.h>
#include <string.h>

#include "commands/bench_run.h"
#include "commands/command.h"
#include "commands/session.h"
#include "options/matching_options.h"

typedef struct workload {
    extent size;
    int disparities;
} workload;

static const workload WORKLOADS[] = {{{1242, 375}, 128}, {{1920, 1080}, 128}, {{3840, 2160}, 256}};

enum {
    WORKLOAD_COUNT = sizeof WORKLOADS / sizeof *WORKLOADS,
    OTHER_SIZE_DISPARITIES = 128
};

static void bench_backends(bench *run, const options *given, const stereo_pair *pair,
                           const loaded_calibration *calibration) {
    const stereo_result *reference = run->reference;
    stereo_coverage coverage = {.size = sizeof coverage};
    stereo_result_coverage(reference, &coverage);
    run->blank = (bench_result){.match = record_match(given, pair, calibration, reference),
                                .config = config_from_options(given),
                                .valid_percent = coverage.valid};
    stereo_config *config = &run->blank.config;
    config->width = reference->grey[0]->width;
    config->height = reference->grey[0]->height;
    config->input_bits = 8;
    config->rig = reference->rig;
    for (int i = 0; i < run->backend_count && !run->fatal; i++)
        bench_backend(run, run->backends[i]);
    if (given->tune)
        bench_save_winner(run);
}

/* A processor on the reference back end settles the range and the rig, and gives the map that every
 * measurement must reproduce. */
static void bench_parameters(bench *run, const options *given, stereo_pair *pair,
                             const loaded_calibration *calibration) {
    const stereo_config config = reference_config(given);
    session reference = {0};
    stereo_params params;
    exit_status status = settings_parse(&given->settings, &params);
    if (status == EXIT_DONE)
        status = session_open(&reference, given, &params, &config, NULL, false);
    if (status == EXIT_DONE)
        status = session_process(&reference, pair, &run->reference);
    run->fatal = !bench_succeeded(run, status);
    if (!run->fatal)
        bench_backends(run, given, pair, calibration);
    session_close(&reference);
}

/* The values of a parameter to time, for strsep: the one that was given, or all, as in "sad|sgm".
 */
typedef struct choices {
    char text[128];
} choices;

static choices choices_of(const options *given, const char *name) {
    const char *value = settings_get(&given->settings, name);
    choices all;
    snprintf(all.text, sizeof all.text, "%s", value ? value : parameter_named(name).placeholder);
    return all;
}

static void bench_pair(bench *run, const options *given, stereo_pair *pair) {
    loaded_calibration loaded, *calibration = has_calibration(given) ? &loaded : NULL;
    if (calibration && load_calibration(given, pair->left->width, pair->left->height, calibration))
        run->fatal = !bench_succeeded(run, EXIT_FAILED);
    pair->calibration = calibration ? &calibration->values : NULL;
    pair->skip_diagnosis = true;
    options each = *given;
    choices methods = choices_of(given, "method");
    for (char *more_methods = methods.text; more_methods;) {
        settings_put(&each.settings, "method", strsep(&more_methods, "|"));
        choices presets = choices_of(given, "preset");
        for (char *more_presets = presets.text; more_presets && !run->fatal;) {
            settings_put(&each.settings, "preset", strsep(&more_presets, "|"));
            bench_parameters(run, &each, pair, calibration);
        }
    }
    stereo_pair_free(pair);
}

static void bench_files(bench *run, const char *left, const char *right) {
    stereo_pair *pair;
    stereo_error error;
    if (bench_succeeded(run,
                        exit_for(stereo_pair_load(left, right, &WARNINGS, &pair, &error), &error)))
        bench_pair(run, &run->given, pair);
}

static int number_or(int value, int fallback) {
    return value == STEREO_AUTO ? fallback : value;
}

static void bench_workload(bench *run, const stereo_params *params, workload load) {
    options given = run->given;
    char disparities[16];
    snprintf(disparities, sizeof disparities, "%d", load.disparities);
    if (!settings_get(&given.settings, "disparities"))
        settings_put(&given.settings, "disparities", disparities);
    stereo_pair *pair;
    stereo_error error;
    const stereo_status status = stereo_pair_synthesize(
        load.size.width, load.size.height, number_or(params->min_disparity, 0),
        number_or(params->disparities, load.disparities), &pair, &error);
    if (bench_succeeded(run, exit_for(status, &error)))
        bench_pair(run, &given, pair);
}

/* Beyond the first size, SGM and its reference can take minutes, so they must be asked for. */
static void bench_workloads(bench *run, const stereo_params *params) {
    for (int i = 0; i < (run->given.tune ? 1 : WORKLOAD_COUNT) && !run->fatal; i++) {
        bench_workload(run, params, WORKLOADS[i]);
        settings_put(&run->given.settings, "method", method_name(params));
    }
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
        WARN("timing the CPU only: %.*s", (int)strcspn(error.message, "\n"), error.message);
    run->backends[run->backend_count++] = STEREO_BACKEND_CPU;
}

static exit_status run_bench(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 0 && operand_count != 2)
        return STOP(EXIT_USAGE, "bench takes LEFT and RIGHT, or no file names, but got %d",
                    operand_count);
    if (operand_count && given->size.width)
        return STOP(EXIT_USAGE, "--size is for the synthetic pair; leave it or the files out");
    if (given->tune && !cache_folder())
        return STOP(EXIT_FAILED, "--tune has nowhere to save; set HOME or XDG_CACHE_HOME");
    /* Naming a back end and a pair asks for what the main job would run, and nothing else. */
    bench run = {.given = *given,
                 .every_variant =
                     !given->variant && (given->tune || !operand_count || given->backend == UNSET)};
    stereo_params params;
    if (!bench_succeeded(&run, check_matching_options(given, &params)))
        return run.status;
    if (given->tune || settings_get(&given->settings, "method"))
        warn_of_ignored_settings(&given->settings, &params);
    if (given->tune) {
        settings_put(&run.given.settings, "method", method_name(&params));
        settings_put(&run.given.settings, "preset", preset_name(&given->settings));
    }
    choose_backends(&run);
    if (operand_count)
        bench_files(&run, operands[0], operands[1]);
    else if (given->size.width)
        bench_workload(&run, &params, workload_of_size(given->size));
    else
        bench_workloads(&run, &params);
    return run.status;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "[LEFT RIGHT]",
    .purpose = "time and verify the back ends",
    .details =
        "Without files, times synthetic pairs of 1242x375x128, 1920x1080x128 and\n"
        "3840x2160x256, with each preset, on each OpenCL kernel variant and on the CPU.\n"
        "SGM is timed on the first, and with --method sgm on all. Options narrow that.\n"
        "Times are medians after warm-up: 'resident' with the images and the result on\n"
        "the device, 'host' from host memory to host memory.\n"
        "\n"
        "Examples:\n"
        "  stereo bench --tune\n"
        "  stereo bench --size 1280x720 --disparities 96\n"
        "  stereo bench --backend opencl --method sad --preset standard left.png right.png\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_BENCH,
    .run = run_bench,
};
