/* Times whole frames of both methods' `standard` preset on 1 to 16 threads, and checks each thread
 * count's map against the reference. A loop of additions shows what the cores allow: virtual ones
 * may share a real one.
 *
 * usage: cpu_scaling LEFT RIGHT DISPARITIES [VARIANT] */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/integer.h"
#include "cpu/pool.h"
#include "grey_views.h"

enum {
    MIN_RUNS = 5,
    MAX_RUNS = 200,
    MS_PER_COUNT = 100,
    ADDITION_TASKS = 1000,
    STEPS_PER_TASK = 10000
};

static const int THREAD_COUNTS[] = {1, 2, 4, 8, 16};

typedef struct match_job {
    stereo_matcher *matcher;
    stereo_frame frame;
} match_job;

static void require(bool holds, const char *message) {
    if (holds)
        return;
    fprintf(stderr, "\n%s\n", message);
    exit(EXIT_FAILURE);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(void (*run)(void *), void *context) {
    double times[MAX_RUNS], total = 0;
    int runs = 0;
    run(context);
    for (; runs < MIN_RUNS || (runs < MAX_RUNS && total < MS_PER_COUNT); runs++) {
        const double start = now_ms();
        run(context);
        total += times[runs] = now_ms() - start;
    }
    qsort(times, runs, sizeof *times, compare_times);
    return times[runs / 2];
}

static void print_row(const char *name, const double *times) {
    printf("%-10s", name);
    for (size_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++)
        printf(" %8.3f %4.1fx", times[i], times[0] / times[i]);
    puts("");
    fflush(stdout);
}

static void match(void *context) {
    const match_job *job = context;
    stereo_error error;
    require(!stereo_match(job->matcher, &job->frame, &error), error.message);
}

static match_job open_job(grey_views views, stereo_config config, const stereo_params *params) {
    config.size = sizeof config;
    config.width = views.left->width;
    config.height = views.left->height;
    match_job job = {.frame = {.size = sizeof job.frame,
                               .left = views.left->pixels,
                               .right = views.right->pixels,
                               .disparity = calloc(config.height, config.width * sizeof(float))}};
    stereo_error error;
    require(job.frame.disparity != NULL, "out of memory");
    require(!stereo_matcher_create(&config, params, &job.matcher, &error), error.message);
    return job;
}

static void close_job(match_job job) {
    stereo_matcher_destroy(job.matcher);
    free(job.frame.disparity);
}

static void time_method(grey_views views, stereo_method method, int disparities,
                        const char *variant) {
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    require(!stereo_params_preset(&params, method, STEREO_PRESET_STANDARD, &error), error.message);
    params.disparities = disparities;
    match_job expected =
        open_job(views, (stereo_config){.backend = STEREO_BACKEND_REFERENCE}, &params);
    match(&expected);
    const size_t bytes = sizeof(float) * views.left->width * views.left->height;
    double times[COUNT_OF(THREAD_COUNTS)];
    for (size_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        const stereo_config config = {
            .backend = STEREO_BACKEND_CPU, .variant = variant, .threads = THREAD_COUNTS[i]};
        match_job job = open_job(views, config, &params);
        times[i] = median_ms(match, &job);
        require(memcmp(job.frame.disparity, expected.frame.disparity, bytes) == 0,
                "the map differs from the reference's");
        close_job(job);
    }
    close_job(expected);
    print_row(method == STEREO_METHOD_SAD ? "sad" : "sgm", times);
}

/* Independent sums, which keep a core's units as busy as matching does. */
static void add_up(void *context, int index, int worker) {
    (void)context, (void)index, (void)worker;
    unsigned sums[8] = {0};
    for (unsigned step = 0; step < STEPS_PER_TASK; step++)
#pragma GCC unroll 8
        for (size_t i = 0; i < COUNT_OF(sums); i++) {
            sums[i] += step;
            __asm__ volatile("" : "+r"(sums[i]));
        }
}

static void add_on_pool(void *pool) {
    pool_run_dealt(pool, ADDITION_TASKS, add_up, NULL);
}

static void time_additions(void) {
    double times[COUNT_OF(THREAD_COUNTS)];
    for (size_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        thread_pool *pool = pool_create(THREAD_COUNTS[i]);
        require(pool != NULL, "out of memory");
        times[i] = median_ms(add_on_pool, pool);
        pool_destroy(pool);
    }
    print_row("additions", times);
}

int main(int argc, char **argv) {
    const long disparities = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    if (argc > 5 || disparities < 1 || disparities > STEREO_MAX_DISPARITIES) {
        fputs("usage: cpu_scaling LEFT RIGHT DISPARITIES [VARIANT]\n", stderr);
        return 2;
    }
    grey_views views = grey_views_load(argv[1], argv[2]);
    printf("%dx%dx%ld: median ms a frame, and speed-up\n%-10s", views.left->width,
           views.left->height, disparities, "threads");
    for (size_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++)
        printf(" %14d", THREAD_COUNTS[i]);
    puts("");
    time_method(views, STEREO_METHOD_SAD, (int)disparities, argv[4]);
    time_method(views, STEREO_METHOD_SGM, (int)disparities, argv[4]);
    time_additions();
    grey_views_free(&views);
    return 0;
}
