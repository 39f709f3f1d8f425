/* Checks each CPU stage against the reference, then times it, for every instruction set.
 *
 * usage: cpu_stages LEFT RIGHT DISPARITIES [THREADS]
 *
 * Times are the least of many runs, which keeps other programs out of them. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "grey_views.h"
#include "stages/cpu_runner.h"

enum {
    RUNS = 25
};

/* One thread is timed by its use of the processor, several by the wall clock. */
static double now_ms(int threads) {
    struct timespec now;
    clock_gettime(threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* Virtual machines hide the cycle counter, so this times additions that wait for each other. */
static double cycles_per_ms(void) {
    enum {
        ADDITIONS = 1 << 20
    };
    double least = DBL_MAX;
    for (int run = 0; run < RUNS; run++) {
        const double start = now_ms(1);
        unsigned sum = 1;
#pragma GCC unroll 16
        for (int i = 0; i < ADDITIONS; i++) {
            sum += sum;
            __asm__ volatile("" : "+r"(sum));
        }
        least = fmin(least, now_ms(1) - start);
    }
    return ADDITIONS / least;
}

static void time_stages(cpu_pipeline *pipeline, const stereo_frame *frame) {
    double least[MAX_STAGES] = {0}, total = 0;
    for (int run = 0; run < RUNS; run++) {
        cpu_pipeline_begin(pipeline, frame);
        for (int i = 0; i < pipeline->plan.count; i++) {
            const double start = now_ms(pipeline->threads);
            cpu_pipeline_run_stage(pipeline, i);
            least[i] = fmin(run ? least[i] : DBL_MAX, now_ms(pipeline->threads) - start);
        }
    }
    printf("  %-9s", pipeline->kernels->name);
    for (int i = 0; i < pipeline->plan.count; i++) {
        printf(" %s %.3f,", stage_name(pipeline->plan.stages[i].kind), least[i]);
        total += least[i];
    }
    const double pixels = (double)pipeline->size.width * pipeline->size.height;
    printf(" in all %.3f ms: %.3f cycles a cell, %.1f bytes a pixel\n", total,
           total * pipeline->threads * cycles_per_ms() / (pixels * pipeline->params->disparities),
           (double)pipeline->memory.bytes / pixels);
}

static bool bench_params(test_pair pair, stereo_params params, int threads) {
    stage_check subject =
        stage_check_open(pair, (stereo_config){.confidence = params.fill}, &params);
    const cpu_kernels *kernels;
    bool exact = true;
    for (int rank = 0; exact && (kernels = cpu_kernels_at(rank)); rank++) {
        cpu_pipeline pipeline;
        const stage_runner runner = cpu_runner(&pipeline, &subject.plan, kernels, threads);
        exact = stages_are_exact(&subject, runner, subject.plan.count);
        if (exact)
            time_stages(&pipeline, &subject.frame);
        cpu_pipeline_destroy(&pipeline);
    }
    stage_check_close(&subject);
    return exact;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        stereo_method method;
        stereo_preset preset;
    } jobs[] = {{"sad raw", STEREO_METHOD_SAD, STEREO_PRESET_RAW},
                {"sad standard", STEREO_METHOD_SAD, STEREO_PRESET_STANDARD},
                {"sgm standard", STEREO_METHOD_SGM, STEREO_PRESET_STANDARD},
                {"sgm dense, with confidence", STEREO_METHOD_SGM, STEREO_PRESET_DENSE}};
    const long disparities = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    const long threads = argc > 4 ? strtol(argv[4], NULL, 10) : 1;
    if (argc > 5 || disparities < 1 || disparities > STEREO_MAX_DISPARITIES || threads < 1) {
        fputs("usage: cpu_stages LEFT RIGHT DISPARITIES [THREADS]\n", stderr);
        return 2;
    }
    grey_views views = grey_views_load(argv[1], argv[2]);
    const int width = views.left->width, height = views.left->height;
    const test_pair pair = {
        width, height, width, width, (uint8_t *)views.left->pixels, (uint8_t *)views.right->pixels};
    bool exact = true;
    for (size_t i = 0; exact && i < COUNT_OF(jobs); i++) {
        printf("%s, %dx%dx%ld, threads: %ld\n", jobs[i].name, width, height, disparities, threads);
        exact = bench_params(pair, preset_params(jobs[i].method, jobs[i].preset, (int)disparities),
                             (int)threads);
    }
    grey_views_free(&views);
    return !exact;
}
