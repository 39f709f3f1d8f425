/* What the public functions accept and refuse. */
#include <stdlib.h>
#include <string.h>

#include <stereo/opencl.h>

#include "core/integer.h"
#include "support/compare.h"

static stereo_config small_config(void) {
    return (stereo_config){.size = sizeof(stereo_config),
                           .width = 40,
                           .height = 12,
                           .output = STEREO_OUTPUT_FIXED16,
                           .backend = STEREO_BACKEND_REFERENCE};
}

static void expect_refusal(const stereo_config *config, const stereo_params *params,
                           const char *cause) {
    stereo_matcher *matcher = NULL;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(config, params, &matcher, &error),
                     STEREO_ERROR_ARGUMENT);
    assert_null(matcher);
    if (!strstr(error.message, cause))
        fail_msg("'%s' does not name '%s'", error.message, cause);
}

static void senseless_values_are_named(void **state) {
    (void)state;
    stereo_config config;
    stereo_params params;
    const struct {
        int *field, value;
        const char *cause;
    } cases[] = {
        {&params.window, 8, "odd"},
        {&params.window, 33, "window"},
        {&params.disparities, 0, "disparities"},
        {&params.min_disparity, 2040, "2055"},
        {&params.min_disparity, INT32_MAX, "min-disparity"},
        {&params.uniqueness, -1, "uniqueness"},
        {&params.p1, 96, "p1"},
        {&params.p2, 96, "p2"},
        {&params.fill, 2, "fill"},
        {&config.confidence, 2, "confidence"},
        {&config.width, 0, "width"},
        {&config.height, 65536, "height"},
        {&config.input_bits, 17, "input_bits"},
        {&config.queue_depth, 9, "queue"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        config = small_config();
        params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 16);
        *cases[i].field = cases[i].value;
        expect_refusal(&config, &params, cases[i].cause);
    }
    config = small_config();
    config.width = config.height = STEREO_MAX_SIDE;
    expect_refusal(&config, &params, "pixels");
    expect_refusal(NULL, &params, "NULL");
    expect_refusal(&(stereo_config){.width = 4, .height = 4}, &params, "size");
}

static void a_refusal_leaves_nothing_to_destroy(void **state) {
    const stereo_config config = small_config();
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 4);
    stereo_matcher *matcher = (stereo_matcher *)state;
    assert_int_equal(stereo_opencl_matcher_create(&config, &params, NULL, &matcher, NULL),
                     STEREO_ERROR_ARGUMENT);
    assert_null(matcher);
}

static void senseless_sizes_are_refused_in_results_too(void **state) {
    (void)state;
    const uint32_t sizes[] = {0, 4, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        stereo_params params = {.size = sizes[i]};
        stereo_device_info device = {.size = sizes[i]};
        assert_int_equal(stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_RAW, NULL),
                         STEREO_ERROR_ARGUMENT);
        assert_int_equal(stereo_device_describe(0, &device, NULL), STEREO_ERROR_ARGUMENT);
    }
}

static void structs_of_other_versions(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 16);
    stereo_config older = small_config();
    older.size = offsetof(stereo_config, queue_depth);
    older.queue_depth = 99; /* past the older struct's end, so never read */
    stereo_matcher *matcher = NULL;
    assert_int_equal(stereo_matcher_create(&older, &params, &matcher, NULL), STEREO_OK);

    stereo_matcher_info info = {.size = offsetof(stereo_matcher_info, device), .device = "kept"};
    stereo_matcher_describe(matcher, &info);
    assert_int_equal(info.backend, STEREO_BACKEND_REFERENCE);
    assert_int_equal(info.size, offsetof(stereo_matcher_info, device));
    assert_string_equal(info.device, "kept");
    stereo_matcher_destroy(matcher);

    struct {
        stereo_params known;
        int added;
    } newer = {params, 0};
    newer.known.size = sizeof newer;
    assert_int_equal(stereo_params_check(&newer.known, NULL), STEREO_OK);
    newer.added = 1;
    expect_refusal(&older, &newer.known, "upgrade");
}

static void bad_frames_are_refused(void **state) {
    (void)state;
    const stereo_config config = small_config();
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 4);
    stereo_matcher *matcher = create_matcher(config, &params, (test_pair){.width = 4, .height = 1});
    const uint8_t row[4] = {1, 2, 3, 4};
    int16_t map[5];
    const stereo_frame good = {.size = sizeof good, .left = row, .right = row, .disparity = map};
    stereo_frame bad[] = {good, good, good, good, good};
    bad[0].right = NULL;
    bad[1].left_stride = 3;
    bad[2].disparity_stride = 9;
    bad[3].disparity = (char *)map + 1;
    bad[4].confidence = (uint8_t *)map;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(stereo_match(matcher, &bad[i], NULL), STEREO_ERROR_ARGUMENT);
    assert_int_equal(stereo_match(matcher, &good, NULL), STEREO_OK);
    stereo_matcher_destroy(matcher);
}

static void deep_samples_match_like_their_top_bits(void **state) {
    (void)state;
    rng random = rng_for(1);
    stereo_config config = small_config();
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    const test_pair pair = make_pair(&random, 40, 12, SCENERY_SURFACES, &params);
    int16_t *expected = match_pair(config, &params, pair);
    for (config.input_bits = 10; config.input_bits <= 16; config.input_bits += 2) {
        const int shift = config.input_bits - 8;
        uint16_t left[12][43], right[12][43];
        for (int y = 0; y < pair.height; y++)
            for (int x = 0; x < pair.width; x++) {
                const int value = pair.left[y * pair.left_stride + x];
                left[y][x] =
                    value == 255 ? UINT16_MAX : value << shift | rng_between(&random, 0, 3);
                right[y][x] = pair.right[y * pair.right_stride + x] << shift;
            }
        int16_t actual[12 * 40];
        const stereo_frame frame = {.size = sizeof frame,
                                    .left = left,
                                    .right = right,
                                    .left_stride = sizeof left[0],
                                    .right_stride = sizeof right[0],
                                    .disparity = actual};
        stereo_matcher *matcher = create_matcher(config, &params, pair);
        assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
        expect_same_map(actual, expected, &params, pair);
        stereo_matcher_destroy(matcher);
    }
    free(expected);
    free_pair(pair);
}

static void results_must_not_overlap_the_images(void **state) {
    (void)state;
    enum {
        WIDTH = 16,
        HEIGHT = 200,
        STRIDE = 5 * WIDTH
    };
    static _Alignas(int16_t) uint8_t memory[HEIGHT + 1][STRIDE];
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 4);
    const stereo_config config = {.backend = STEREO_BACKEND_REFERENCE,
                                  .output = STEREO_OUTPUT_FIXED16,
                                  .confidence = 1,
                                  .memory_limit = 12 << 10};
    stereo_matcher *matcher = create_matcher(config, &params, (test_pair){WIDTH, .height = HEIGHT});
    const struct {
        int map, confidence; /* their offsets from the left image, which the right one follows */
        stereo_status status;
    } cases[] = {
        {2 * WIDTH, 4 * WIDTH, STEREO_OK},
        {2 * WIDTH - 2, 4 * WIDTH, STEREO_ERROR_ARGUMENT},
        {2 * WIDTH, 4 * WIDTH - 1, STEREO_ERROR_ARGUMENT},
        {2 * WIDTH, 4 * WIDTH + 1, STEREO_ERROR_ARGUMENT},
        {STRIDE, 4 * WIDTH, STEREO_ERROR_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t *start = (uint8_t *)memory;
        const stereo_frame frame = {sizeof frame,
                                    start,
                                    start + WIDTH,
                                    STRIDE,
                                    STRIDE,
                                    start + cases[i].map,
                                    STRIDE,
                                    start + cases[i].confidence,
                                    STRIDE,
                                    NULL,
                                    0};
        assert_int_equal(stereo_match(matcher, &frame, NULL), cases[i].status);
    }
    stereo_matcher_destroy(matcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(senseless_values_are_named),
        cmocka_unit_test(a_refusal_leaves_nothing_to_destroy),
        cmocka_unit_test(senseless_sizes_are_refused_in_results_too),
        cmocka_unit_test(structs_of_other_versions),
        cmocka_unit_test(bad_frames_are_refused),
        cmocka_unit_test(results_must_not_overlap_the_images),
        cmocka_unit_test(deep_samples_match_like_their_top_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
