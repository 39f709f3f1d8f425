/* The CPU back end as callers see it: variants, threads, memory and progress. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "core/threads.h"
#include "cpu/kernels.h"
#include "support/compare.h"

static stereo_params standard(int disparities) {
    return preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, disparities);
}

static stereo_matcher_info describe(stereo_config config, stereo_params params, int width,
                                    int height) {
    config.backend = STEREO_BACKEND_CPU;
    stereo_matcher *matcher =
        create_matcher(config, &params, (test_pair){.width = width, .height = height});
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    stereo_matcher_destroy(matcher);
    return info;
}

static void variants_go_by_name(void **state) {
    (void)state;
    rng random = rng_for(1);
    const stereo_params params = standard(40);
    const cpu_kernels *kernels;
    for (int rank = 0; (kernels = cpu_kernels_at(rank)); rank++) {
        const stereo_config config = {.backend = STEREO_BACKEND_CPU, .variant = kernels->name};
        assert_string_equal(describe(config, params, 8, 8).variant, kernels->name);
        expect_reference_on_random_pair(&random, config, &params, 200, 90);
    }
    assert_string_equal(describe((stereo_config){0}, params, 8, 8).variant,
                        cpu_kernels_at(0)->name);

    const stereo_config unknown = {.size = sizeof unknown,
                                   .width = 8,
                                   .height = 8,
                                   .backend = STEREO_BACKEND_CPU,
                                   .variant = "mmx"};
    stereo_matcher *matcher = NULL;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(&unknown, &params, &matcher, &error),
                     STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "portable"));
}

static void threads_follow_the_affinity(void **state) {
    (void)state;
    cpu_set_t allowed, one;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const stereo_matcher_info confined = describe((stereo_config){0}, standard(16), 64, 64);
    assert_int_equal(sched_setaffinity(0, sizeof allowed, &allowed), 0);
    assert_string_equal(confined.device, "1 thread");
    assert_int_equal(strtol(describe((stereo_config){0}, standard(16), 64, 64).device, NULL, 10),
                     min_int(CPU_COUNT(&allowed), cgroup_cpu_quota("")));
}

static void memory_is_under_16_bytes_a_pixel(void **state) {
    (void)state;
    const stereo_config config = {.threads = 2};
    assert_in_range(describe(config, standard(128), 1242, 375).host_bytes, 1, 16 * 1242 * 375);
    assert_in_range(describe(config, standard(2048), 3840, 2160).host_bytes, 1, 16 * 3840 * 2160);
}

static void a_tight_limit_costs_threads(void **state) {
    (void)state;
    rng random = rng_for(2);
    const stereo_params params = standard(128);
    const stereo_config config = {
        .backend = STEREO_BACKEND_CPU,
        .threads = 16,
        .memory_limit = describe((stereo_config){.threads = 3}, params, 300, 60).host_bytes};
    const stereo_matcher_info info = describe(config, params, 300, 60);
    assert_in_range(info.host_bytes, 1, config.memory_limit);
    assert_string_equal(info.device, "3 threads");
    const test_pair pair = make_pair(&random, 300, 60, SCENERY_SURFACES, &params);
    expect_reference(config, &params, pair);
    free_pair(pair);
}

static void semi_global_matching_fits_its_budgets(void **state) {
    (void)state;
    const cpu_kernels *kernels;
    for (int rank = 0; (kernels = cpu_kernels_at(rank)); rank++) {
        stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 80);
        stereo_config config = {.variant = kernels->name, .threads = 64, .memory_limit = 32 << 20};
        assert_in_range(describe(config, params, 741, 497).host_bytes, 1, config.memory_limit);
        params.disparities = 320;
        config.memory_limit = 1 << 30;
        assert_in_range(describe(config, params, 6000, 4000).host_bytes, 1, config.memory_limit);
    }
}

/* With more threads than quadrants, bands wait for each other. */
static void semi_global_matching_takes_many_threads(void **state) {
    (void)state;
    rng random = rng_for(5);
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 24);
    const test_pair pair = make_pair(&random, 400, 200, SCENERY_SURFACES, &params);
    expect_reference((stereo_config){.backend = STEREO_BACKEND_CPU, .threads = 16}, &params, pair);
    free_pair(pair);
}

/* What the refusal of a limit of one byte names. */
static uint64_t least_limit(stereo_config config, const stereo_params *params) {
    config.memory_limit = 1;
    stereo_matcher *matcher = NULL;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(&config, params, &matcher, &error), STEREO_ERROR_MEMORY);
    return 1024 * strtoull(strrchr(error.message, ' '), NULL, 10);
}

static void the_least_limit_that_is_named_works(void **state) {
    (void)state;
    rng random = rng_for(4);
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 70);
    stereo_config config = {.size = sizeof config,
                            .width = 150,
                            .height = 90,
                            .backend = STEREO_BACKEND_CPU,
                            .threads = 7};
    stereo_matcher *matcher = NULL;
    stereo_error error;
    const uint64_t least = least_limit(config, &params);
    config.memory_limit = least - 1024;
    assert_int_equal(stereo_matcher_create(&config, &params, &matcher, &error),
                     STEREO_ERROR_MEMORY);

    const test_pair pair =
        make_pair(&random, config.width, config.height, SCENERY_SURFACES, &params);
    for (config.memory_limit = least; config.memory_limit < 2 * least;
         config.memory_limit += least / 3)
        expect_reference(config, &params, pair);
    free_pair(pair);
}

/* Limits give tiles and bands of any height. Threads may outnumber the rows. */
static void any_threads_and_limit_give_the_reference(void **state) {
    (void)state;
    rng random = rng_for(6);
    int variants = 0;
    while (cpu_kernels_at(variants))
        variants++;
    for (int i = 0; i < test_rounds(12); i++) {
        stereo_params params = random_params(&random, i % 3 ? 70 : 300);
        params.method = i % 2 ? STEREO_METHOD_SGM : STEREO_METHOD_SAD;
        params.temporal = 0; /* match_pair runs another frame first */
        vary_thresholds(&random, &params);
        stereo_config config = {.size = sizeof config,
                                .width = rng_between(&random, 1, 330),
                                .height = rng_between(&random, 1, 120),
                                .backend = STEREO_BACKEND_CPU,
                                .variant =
                                    cpu_kernels_at(rng_between(&random, 0, variants - 1))->name,
                                .threads = rng_between(&random, 1, 64)};
        config.memory_limit = least_limit(config, &params) * rng_between(&random, 4, 7) / 4
                              << rng_between(&random, 0, 3);
        const test_pair pair =
            make_pair(&random, config.width, config.height, SCENERY_SURFACES, &params);
        expect_reference(config, &params, pair);
        free_pair(pair);
    }
}

typedef struct progress_log {
    pthread_t caller;
    double latest;
    int calls, calls_to_cancel;
    bool disorderly;
} progress_log;

static int log_progress(void *user, double done) {
    progress_log *log = user;
    log->disorderly |=
        !pthread_equal(pthread_self(), log->caller) || done < log->latest || done > 1;
    log->latest = done;
    return ++log->calls == log->calls_to_cancel;
}

static void expect_cancel_and_recovery(const stereo_params *params, int threads) {
    rng random = rng_for(3);
    const test_pair pair = make_pair(&random, 300, 120, SCENERY_SURFACES, params);
    int16_t *expected =
        match_pair((stereo_config){.backend = STEREO_BACKEND_REFERENCE}, params, pair);
    static int16_t actual[300 * 120];
    const stereo_frame frame = {.size = sizeof frame,
                                .left = pair.left,
                                .right = pair.right,
                                .left_stride = pair.left_stride,
                                .right_stride = pair.right_stride,
                                .disparity = actual};
    progress_log log = {.caller = pthread_self(), .calls_to_cancel = 2};
    const stereo_config config = {.backend = STEREO_BACKEND_CPU,
                                  .output = STEREO_OUTPUT_FIXED16,
                                  .threads = threads,
                                  .progress = log_progress,
                                  .user = &log};
    stereo_matcher *matcher = create_matcher(config, params, pair);
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_ERROR_CANCELLED);
    assert_int_equal(log.calls, 2);

    log.latest = 0;
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
    assert_true(log.latest == 1 && !log.disorderly);
    expect_same_map(actual, expected, params, pair);
    stereo_matcher_destroy(matcher);
    free(expected);
    free_pair(pair);
}

static void progress_rises_and_can_cancel(void **state) {
    (void)state;
    for (stereo_method method = STEREO_METHOD_SAD; method <= STEREO_METHOD_SGM; method++) {
        const stereo_params params = preset_params(method, STEREO_PRESET_STANDARD, 64);
        expect_cancel_and_recovery(&params, 1);
        expect_cancel_and_recovery(&params, 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_go_by_name),
        cmocka_unit_test(threads_follow_the_affinity),
        cmocka_unit_test(memory_is_under_16_bytes_a_pixel),
        cmocka_unit_test(a_tight_limit_costs_threads),
        cmocka_unit_test(semi_global_matching_fits_its_budgets),
        cmocka_unit_test(semi_global_matching_takes_many_threads),
        cmocka_unit_test(the_least_limit_that_is_named_works),
        cmocka_unit_test(any_threads_and_limit_give_the_reference),
        cmocka_unit_test(progress_rises_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
