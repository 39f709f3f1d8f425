/* Under any memory limit a matcher gives the same bytes, or says what the least limit is. */
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "support/compare.h"

enum {
    KIB = 1024
};

static stereo_config config_for(stereo_backend backend, test_pair pair, uint64_t limit) {
    return (stereo_config){.size = sizeof(stereo_config),
                           .width = pair.width,
                           .height = pair.height,
                           .backend = backend,
                           .memory_limit = limit};
}

static uint64_t limit_in_refusal(stereo_config config, const stereo_params *params) {
    stereo_matcher *matcher = NULL;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(&config, params, &matcher, &error), STEREO_ERROR_MEMORY);
    const char *figure = strrchr(error.message, ' ');
    assert_non_null(figure);
    return strtoull(figure, NULL, 10) * KIB;
}

static stereo_matcher_info describe(stereo_config config, const stereo_params *params,
                                    test_pair pair) {
    stereo_matcher *matcher = create_matcher(config, params, pair);
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    stereo_matcher_destroy(matcher);
    return info;
}

/* Returns the number of bands under the least limit. */
static int check_limits(rng *random, stereo_backend backend, const stereo_params *params,
                        test_pair pair) {
    stereo_config config = config_for(backend, pair, 0);
    config.output = rng_between(random, STEREO_OUTPUT_FLOAT, STEREO_OUTPUT_FIXED16);
    config.confidence = rng_between(random, 0, 1);
    const stereo_matcher_info unlimited = describe(config, params, pair);
    assert_int_equal(unlimited.bands, 1);
    config.memory_limit = 1;
    const int least = (int)limit_in_refusal(config, params);
    config.memory_limit = max_int(least - KIB, 1);
    assert_int_equal(limit_in_refusal(config, params), least);

    const int all = max_int((int)(unlimited.host_bytes + unlimited.device_bytes), least);
    config.memory_limit = rng_between(random, least, all);
    expect_reference(config, params, pair);
    config.memory_limit = least;
    expect_reference(config, params, pair);
    return describe(config, params, pair).bands;
}

/* In a narrow image regions run up and down, and so test how far bands must overlap. */
static void bands_are_exact(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int i = 0; i < test_rounds(60); i++) {
        stereo_params params = random_params(&random, 12);
        params.window = 2 * rng_between(&random, 0, 2) + 1;
        params.speckle_size = rng_between(&random, 0, 6);
        params.speckle_range = 0;
        params.align_rows = 0; /* which needs the whole frame */
        const test_pair pair = make_pair(&random, rng_between(&random, 2, i % 4 ? 4 : 40),
                                         rng_between(&random, 600, 900), SCENERY_NOISE, &params);
        const stereo_backend backend = i % 3 ? STEREO_BACKEND_REFERENCE : STEREO_BACKEND_CPU;
        assert_true(check_limits(&random, backend, &params, pair) > 1 || i % 3 == 0);
        free_pair(pair);
    }
}

static void every_method_on_every_back_end(void **state) {
    (void)state;
    rng random = rng_for(2);
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 45);
    const test_pair pair = make_pair(&random, 70, 500, SCENERY_SURFACES, &params);
    const stereo_params sgm = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_DENSE, 45);
    for (stereo_backend backend = STEREO_BACKEND_OPENCL; backend <= STEREO_BACKEND_REFERENCE;
         backend++) {
        assert_true(check_limits(&random, backend, &params, pair) > 1);
        assert_int_equal(check_limits(&random, backend, &sgm, pair), 1);
    }
    free_pair(pair);
}

static void bands_leave_room_for_every_thread(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 320);
    const test_pair size = {.width = 6000, .height = 4000};
    for (uint64_t megabytes = 16; megabytes <= 25; megabytes += 3) {
        stereo_config config = config_for(STEREO_BACKEND_CPU, size, megabytes * KIB * KIB);
        config.threads = 7;
        const stereo_matcher_info info = describe(config, &params, size);
        assert_string_equal(info.device, "7 threads");
    }
}

static void deep_input_counts_too(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    const test_pair size = {.width = 512, .height = 512};
    stereo_config config = config_for(STEREO_BACKEND_CPU, size, 1);
    const uint64_t shallow = limit_in_refusal(config, &params);
    config.input_bits = 12;
    config.memory_limit = limit_in_refusal(config, &params);
    assert_int_equal(config.memory_limit, shallow + 2 * (uint64_t)size.width * size.height);
    describe(config, &params, size);
}

/* Sizes past 32 bits must not wrap to something that fits. */
static void the_largest_frame_is_planned_without_allocating(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 2048);
    params.speckle_size = 1000000;
    const test_pair size = {.width = STEREO_MAX_SIDE,
                            .height = STEREO_MAX_PIXELS / STEREO_MAX_SIDE};
    stereo_config config = config_for(STEREO_BACKEND_REFERENCE, size, 1);
    assert_true(limit_in_refusal(config, &params) > UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_are_exact),
        cmocka_unit_test(every_method_on_every_back_end),
        cmocka_unit_test(bands_leave_room_for_every_thread),
        cmocka_unit_test(deep_input_counts_too),
        cmocka_unit_test(the_largest_frame_is_planned_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
