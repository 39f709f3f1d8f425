/* What the best-disparity update of a SAD kernel costs. See docs/min-update.md. */
#include <stdio.h>
#include <stdlib.h>

#include "opencl/variant.h"
#include "workbench.h"

extern const char cl_source_naive_sad[];

typedef struct naive_job {
    workbench *bench;
    kernel kernel;
    int disparities;
} naive_job;

static void run_naive_job(void *job) {
    const naive_job *self = job;
    workbench *bench = self->bench;
    const grid items = {bench->views.left->width, bench->views.left->height, 1};
    GPU_LAUNCH(&bench->gpu, self->kernel, items, MEM_ARG(bench->frame.left),
               MEM_ARG(bench->frame.right), INT_ARG(items.x), INT_ARG(items.y),
               INT_ARG(self->disparities), MEM_ARG(bench->frame.disparity));
    gpu_drain(&bench->gpu);
    require(bench->gpu.status, &bench->gpu.error);
}

/* Returns whether the map is what it should be: only the controls may differ. */
static bool report(workbench *bench, const stereo_params *params, const char *name, double ms,
                   bool is_control) {
    const bool verified = workbench_verify(bench, params);
    printf("%-42s %10.3f ms  %s\n", name, ms,
           verified ? "equals the reference" : "not a disparity map");
    return verified != is_control;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name, *update;
        bool is_control;
    } updates[] = {
        {"naive, if (cost < lowest)", "UPDATE_IF", false},
        {"naive, min and select", "UPDATE_MIN", false},
        {"control: update deleted", "UPDATE_DELETED", true},
        {"control: update deleted, costs still used", "UPDATE_SUM", true},
    };
    if (argc != 4) {
        fputs("usage: min_update LEFT RIGHT DISPARITIES\n", stderr);
        return 2;
    }
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    require(stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_RAW, &error), &error);
    params.disparities = (int)strtol(argv[3], NULL, 10);
    require(stereo_params_check(&params, &error), &error);
    workbench bench;
    workbench_open(&bench, argv[1], argv[2]);

    bool as_expected = true;
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        cl_program program =
            gpu_program(&bench.gpu, (const char *[]){cl_source_naive_sad, NULL},
                        "-DWINDOW=%d -DUPDATE=%s", params.window, updates[i].update);
        naive_job job = {&bench, gpu_kernel(&bench.gpu, program, "naive_sad", 128),
                         params.disparities};
        const double ms = median_ms(&bench, run_naive_job, &job);
        as_expected &= report(&bench, &params, updates[i].name, ms, updates[i].is_control);
    }
    const variant *ours = NULL;
    for (int rank = 0; (ours = variant_at(&bench.gpu.device, rank)); rank++) {
        matcher_job job = {&bench, workbench_matcher(&bench, &params, ours->name)};
        char name[64];
        snprintf(name, sizeof name, "stereo, variant %s", ours->name);
        as_expected &=
            report(&bench, &params, name, median_ms(&bench, run_matcher_job, &job), false);
        stereo_matcher_destroy(job.matcher);
    }
    workbench_close(&bench);
    return !as_expected;
}
