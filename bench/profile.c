/* Where the time goes: each kernel's median, from OpenCL events. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/matcher.h"
#include "opencl/backend.h"
#include "workbench.h"

static const char usage[] =
    "usage: profile LEFT RIGHT METHOD,PRESET,DISPARITIES,WINDOW,VARIANT...\n"
    "example: profile left.png right.png sad,standard,128,9,portable\n";

enum {
    FRAMES = 15,
    MAX_KERNELS = 40
};

/* Launches of one kernel within a frame are added up. */
typedef struct profile {
    int frame, kernels;
    const char *names[MAX_KERNELS];
    double microseconds[MAX_KERNELS][FRAMES];
} profile;

static void record_launch(void *user, const char *name, cl_event launch) {
    profile *self = user;
    cl_ulong start = 0, end = 0;
    clWaitForEvents(1, &launch);
    clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(launch);
    int i = 0;
    while (i < self->kernels && strcmp(self->names[i], name) != 0)
        i++;
    if (i == MAX_KERNELS)
        return;
    self->kernels = max_int(self->kernels, i + 1);
    self->names[i] = name;
    self->microseconds[i][self->frame] += (double)(end - start) / 1e3;
}

static int index_of(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static int number_of(const char *word) {
    return word ? (int)strtol(word, NULL, 10) : 0;
}

/* Leaves `text` at the variant's name. */
static stereo_params parse_case(char **text) {
    const int method = index_of(strsep(text, ","), (const char *[]){"sad", "sgm", NULL});
    const int preset = index_of(strsep(text, ","),
                                (const char *[]){"standard", "raw", "dense", "safe", "best", NULL});
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    require(stereo_params_preset(&params, method, preset, &error), &error);
    params.disparities = number_of(strsep(text, ","));
    params.window = number_of(strsep(text, ","));
    return params;
}

static bool profile_case(workbench *bench, char *text) {
    printf("%-30s", text);
    const stereo_params params = parse_case(&text);
    matcher_job job = {bench, workbench_matcher(bench, &params, text)};
    const double total = median_ms(bench, run_matcher_job, &job);

    profile times = {0};
    gpu *target = opencl_backend_gpu(job.matcher->backend);
    target->observer = record_launch;
    target->observer_user = &times;
    for (; times.frame < FRAMES; times.frame++)
        run_matcher_job(&job);
    stereo_matcher_destroy(job.matcher);

    if (!workbench_verify(bench, &params)) {
        printf(" differs from the reference\n");
        return false;
    }
    printf(" %.3f ms; in us:", total);
    for (int i = 0; i < times.kernels; i++)
        printf(" %s %.0f", times.names[i], median_of(times.microseconds[i], FRAMES));
    printf("\n");
    return true;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs(usage, stderr);
        return 2;
    }
    workbench bench;
    workbench_open(&bench, argv[1], argv[2]);
    bool verified = true;
    for (int i = 3; i < argc; i++)
        verified &= profile_case(&bench, argv[i]);
    workbench_close(&bench);
    return !verified;
}
