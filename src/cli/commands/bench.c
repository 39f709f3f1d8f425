/* stereo bench: verified timings for each pair, method, preset, back end and kernel variant. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/bench_run.h"
#include "cli/commands/command.h"
#include "cli/options/cache_folder.h"

typedef struct workload {
    extent size;
    int disparities;
} workload;

static const workload WORKLOADS[] = {{{1242, 375}, 128}, {{1920, 1080}, 128}, {{3840, 2160}, 256}};

enum {
    WORKLOAD_COUNT = sizeof WORKLOADS / sizeof *WORKLOADS,
    OTHER_SIZE_DISPARITIES = 128
};

/* A fault in the options, the calibration or the choice of device is reported once. */
static void bench_parameters(bench *run, const options *given) {
    exit_status status = setup_from_options(given, &run->setup);
    run->setup.shelf = &run->shelf;
    if (status == EXIT_DONE)
        status = setup_for_pair(given, &run->pair, &run->setup);
    run->hopeless = !bench_succeeded(run, status);
    for (int i = 0; i < run->backend_count && !run->hopeless; i++)
        bench_backend(run, run->backends[i]);
    if (given->tune)
        bench_save_winner(run);
    free(run->reference.values);
    run->reference.values = NULL;
}

static bool allows(int given, int value) {
    return given == UNSET || given == value;
}

static void bench_pair(bench *run, const options *given) {
    options each = *given;
    for (const keyword *method = METHOD_NAMES; method->word; method++) {
        for (const keyword *preset = PRESET_NAMES; preset->word && !run->hopeless; preset++) {
            each.method = method->value;
            each.preset = preset->value;
            if (allows(given->method, each.method) && allows(given->preset, each.preset))
                bench_parameters(run, &each);
        }
    }
    pair_free(&run->pair);
    camera_shelf_empty(&run->shelf);
}

static void bench_files(bench *run, const char *left, const char *right) {
    stereo_error error;
    if (!pair_read(left, right, false, &run->pair, &error)) {
        run->status = STOP(EXIT_FAILED, "%s", error.message);
        return;
    }
    pair_narrow(&run->pair);
    bench_pair(run, &run->given);
}

static void bench_workload(bench *run, workload load) {
    options given = run->given;
    given.disparities = given_or(given.disparities, load.disparities);
    if (synthesize_pair(load.size.width, load.size.height, given_or(given.min_disparity, 0),
                        range_is_estimated(&given) ? load.disparities : given.disparities,
                        &run->pair))
        bench_pair(run, &given);
    else
        bench_succeeded(run, STOP(EXIT_FAILED, "there is not enough memory; try a smaller --size"));
}

/* Beyond the first size, SGM and its reference can take minutes, so they must be asked for. */
static void bench_workloads(bench *run) {
    for (int i = 0; i < (run->given.tune ? 1 : WORKLOAD_COUNT) && !run->hopeless; i++) {
        bench_workload(run, WORKLOADS[i]);
        run->given.method = given_or(run->given.method, STEREO_METHOD_SAD);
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
                 .shelf = CAMERA_SHELF_INITIALIZER,
                 .every_variant =
                     !given->variant && (given->tune || !operand_count || given->backend == UNSET)};
    if (!bench_succeeded(&run, setup_from_options(given, &run.setup)))
        return run.status;
    if (given->tune) {
        run.given.method = (int)run.setup.params.method;
        run.given.preset = (int)run.setup.preset;
    }
    choose_backends(&run);
    if (operand_count)
        bench_files(&run, operands[0], operands[1]);
    else if (given->size.width)
        bench_workload(&run, workload_of_size(given->size));
    else
        bench_workloads(&run);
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
