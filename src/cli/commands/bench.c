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
    OTHER_SIZE_DISPARITIES = 128,
    /* A survey leaves out a size whose measurements would take longer for one frame each. */
    SURVEY_FRAMES_MS = 6000
};

static bool has_default_preset(const options *given) {
    return strcmp(preset_name(&given->settings), preset_name(&(setting_list){0})) == 0;
}

static void bench_against_reference(bench *run, const options *given, const stereo_pair *pair,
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
    bench_backends(run, run->every_variant && (!run->is_survey || has_default_preset(given)));
    if (has_default_preset(given) && reference->params->method == STEREO_METHOD_SAD)
        run->ms_per_cell = run->frames_ms / ((double)reference->width * reference->height *
                                             reference->params->disparities);
    if (given->tune) {
        end_table(&run->report);
        bench_save_winner(run);
    }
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
        bench_against_reference(run, given, pair, calibration);
    session_close(&reference);
}

/* A preset that selects its own method goes with another only if the user names both. */
static bool is_wanted(const options *given, const char *method, const char *preset) {
    const char *given_method = settings_get(&given->settings, "method");
    const char *given_preset = settings_get(&given->settings, "preset");
    if ((given_method && strcmp(given_method, method) != 0) ||
        (given_preset && strcmp(given_preset, preset) != 0))
        return false;
    stereo_params plain = {.size = sizeof plain}, selected = plain;
    stereo_params_parse(&plain, NULL, 0, NULL);
    stereo_params_parse(&selected, &(stereo_setting){"preset", preset}, 1, NULL);
    return (given_method && given_preset) || selected.method == plain.method ||
           strcmp(method_name(&selected), method) == 0;
}

static void bench_pair(bench *run, const options *given, stereo_pair *pair) {
    loaded_calibration loaded, *calibration = has_calibration(given) ? &loaded : NULL;
    if (calibration && load_calibration(given, pair->left->width, pair->left->height, calibration))
        run->fatal = !bench_succeeded(run, EXIT_FAILED);
    pair->calibration = calibration ? &calibration->values : NULL;
    pair->skip_diagnosis = true;
    options each = *given;
    const stereo_keyword *presets = parameter_named("preset").keywords;
    for (const stereo_keyword *method = parameter_named("method").keywords; method->word; method++)
        for (const stereo_keyword *preset = presets; preset->word && !run->fatal; preset++) {
            if (!is_wanted(given, method->word, preset->word))
                continue;
            settings_put(&each.settings, "method", method->word);
            settings_put(&each.settings, "preset", preset->word);
            bench_parameters(run, &each, pair, calibration);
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

static double cells_of(workload load, const stereo_params *params) {
    return (double)load.size.width * load.size.height *
           number_or(params->disparities, load.disparities);
}

/* Beyond the first size, SGM and its reference can take minutes, so they must be asked for. A
 * survey also keeps to one preset there, and to the sizes that this machine does in good time. */
static void bench_workloads(bench *run, const stereo_params *params) {
    setting_list *settings = &run->given.settings;
    for (int i = 0; i < (run->given.tune ? 1 : WORKLOAD_COUNT) && !run->fatal; i++) {
        const workload load = WORKLOADS[i];
        if (run->is_survey && i && run->ms_per_cell * cells_of(load, params) > SURVEY_FRAMES_MS) {
            WARN("%dx%d would take long here, and is left out; --size %dx%d times it",
                 load.size.width, load.size.height, load.size.width, load.size.height);
            continue;
        }
        bench_workload(run, params, load);
        settings_put(settings, "method", method_name(params));
        if (run->is_survey)
            settings_put(settings, "preset", preset_name(settings));
    }
}

static workload workload_of_size(extent size) {
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        if (WORKLOADS[i].size.width == size.width && WORKLOADS[i].size.height == size.height)
            return WORKLOADS[i];
    return (workload){size, OTHER_SIZE_DISPARITIES};
}

/* Unless the options name a place, it is the default OpenCL device, or all, and the CPU. */
static void choose_backends(bench *run) {
    options *given = &run->given;
    run->every_device = given->device && strcmp(given->device, "all") == 0;
    if (run->every_device)
        given->device = NULL;
    run->with_cpu = given->backend == UNSET && !given->device && !given->variant;
    given->backend = given_or(given->backend, STEREO_BACKEND_OPENCL);
    stereo_error error;
    int count;
    if (run->with_cpu && stereo_device_count(&count, &error) != STEREO_OK) {
        WARN("timing the CPU only: %.*s", (int)strcspn(error.message, "\n"), error.message);
        given->backend = STEREO_BACKEND_CPU;
        run->with_cpu = false;
    }
    run->report.lists_devices =
        given->backend == STEREO_BACKEND_OPENCL || given->backend == STEREO_BACKEND_AUTO;
}

static exit_status run_bench(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 0 && operand_count != 2)
        return STOP(EXIT_USAGE, "bench takes LEFT and RIGHT, or no file names, but got %d",
                    operand_count);
    if (operand_count && given->size.width)
        return STOP(EXIT_USAGE, "--size is for the synthetic pair; leave it or the files out");
    if (rectifies_automatically(given))
        return STOP(EXIT_USAGE, "bench times the matcher alone; leave --rectify auto out");
    if (given->tune && !cache_folder())
        return STOP(EXIT_FAILED, "--tune has nowhere to save; set HOME or XDG_CACHE_HOME");
    /* Naming a back end and a pair asks for what the main job would run, and nothing else. */
    bench run = {.given = *given,
                 .report = {.as_json = given->json,
                            .synthetic = !operand_count,
                            .machine = describe_machine("")},
                 .is_survey = !operand_count && !given->size.width && !given->tune &&
                              !settings_get(&given->settings, "method") &&
                              !settings_get(&given->settings, "preset"),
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
    if (!given->tune)
        end_table(&run.report);
    return run.status;
}

const command BENCH_COMMAND = {
    .name = "bench",
    .operands = "[LEFT RIGHT]",
    .purpose = "time and verify the back ends",
    .details =
        "Without files, times synthetic pairs on an OpenCL device and on the CPU: each\n"
        "method and preset at 1242x375x128, and the default ones with each kernel variant\n"
        "and at 1920x1080x128 and 3840x2160x256. Given a method, preset or size, it\n"
        "times all that those leave open. --device all takes every OpenCL device.\n"
        "Times are medians after warm-up: 'resident' with the images and the result on\n"
        "the device, 'host' from host memory to host memory.\n"
        "\n"
        "Examples:\n"
        "  stereo bench --tune\n"
        "  stereo bench --device all --json | stereo-bench-report --chart board.svg\n"
        "  stereo bench --size 1280x720 --disparities 96\n"
        "  stereo bench --backend opencl --method sad --preset standard left.png right.png\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_BENCH,
    .run = run_bench,
};
