/* The dense preset and confidence equal the reference, on the CPU and on OpenCL, where every
 * variant shares their kernels. */
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "support/compare.h"
#include "support/rigs.h"

static stereo_backend under_test;

static stereo_config rating_config(void) {
    return (stereo_config){.backend = under_test, .threads = 3, .confidence = 1};
}

/* The ranges are those of other tests, whose compiled kernels then serve here too. */
static stereo_params dense(stereo_method method) {
    return preset_params(method, STEREO_PRESET_DENSE, 128);
}

static void both_methods_with_each_stage_on_or_off(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int i = 0; i < test_rounds(8); i++) {
        stereo_params params = dense(i % 2 ? STEREO_METHOD_SGM : STEREO_METHOD_SAD);
        params.fill = i / 2 % 4 != 1;
        params.align_rows = i / 2 % 4 != 2;
        vary_thresholds(&random, &params);
        expect_reference_on_random_pair(&random, rating_config(), &params, 200, 70);
    }
}

/* Slides each column of the right view down, by more towards the right. */
static void shear(test_pair pair) {
    for (int y = pair.height - 1; y >= 0; y--)
        for (int x = 0; x < pair.width; x++)
            pair.right[y * pair.right_stride + x] =
                pair.right[max_int(y - 4 * x / pair.width, 0) * pair.right_stride + x];
}

static void misaligned_views_with_the_most_patches(void **state) {
    (void)state;
    rng random = rng_for(2);
    const stereo_params params = dense(STEREO_METHOD_SAD);
    const test_pair pair = make_pair(&random, 531, 261, SCENERY_SURFACES, &params);
    shear(pair);
    expect_reference(rating_config(), &params, pair);
    free_pair(pair);
}

static void no_hole_is_left_even_without_a_match(void **state) {
    (void)state;
    rng random = rng_for(3);
    stereo_params params = dense(STEREO_METHOD_SAD);
    params.min_disparity = 100;
    const test_pair pair = make_pair(&random, 70, 9, SCENERY_NOISE, &params);
    int16_t *map = match_pair(rating_config(), &params, pair);
    for (int i = 0, pixels = pair.width * pair.height; i < pixels; i++) {
        assert_int_equal(map[i], params.min_disparity * STEREO_FIXED_SCALE);
        assert_int_equal(map[pixels + i], 1);
    }
    free(map);
    free_pair(pair);
}

static void under_a_memory_limit(void **state) {
    (void)state;
    rng random = rng_for(4);
    stereo_params params = dense(STEREO_METHOD_SGM);
    const test_pair pair = make_pair(&random, 60, 300, SCENERY_SURFACES, &params);
    if (under_test == STEREO_BACKEND_OPENCL) /* the CPU's strips are short anyway */
        expect_reference_in_strips(rating_config(), &params, pair, 60);
    params = dense(STEREO_METHOD_SAD);
    params.align_rows = 0; /* which needs the whole frame */
    params.speckle_size = 5;
    expect_reference_in_strips(rating_config(), &params, pair, 60);
    free_pair(pair);
}

static void through_a_rig(void **state) {
    (void)state;
    rng random = rng_for(5);
    const stereo_params params = dense(STEREO_METHOD_SAD);
    for (int i = 0; i < test_rounds(6); i++)
        expect_reference_through_rig(&random, rating_config(), &params, 61, 47);
}

/* On unified memory, kernels write to the library's buffers in place. */
static void in_the_matchers_own_buffers(void **state) {
    (void)state;
    enum {
        WIDTH = 50,
        HEIGHT = 20,
        PIXELS = WIDTH * HEIGHT
    };
    rng random = rng_for(6);
    const stereo_params params = dense(STEREO_METHOD_SAD);
    const test_pair pair = make_pair(&random, WIDTH, HEIGHT, SCENERY_SURFACES, &params);
    stereo_config config = rating_config();
    config.output = STEREO_OUTPUT_FIXED16;
    stereo_matcher *matcher = create_matcher(config, &params, pair);
    stereo_error error;
    void *planes[4];
    for (int i = 0; i < 4; i++)
        EXPECT_OK(stereo_matcher_buffer(matcher, i == 2 ? 2 * PIXELS : PIXELS, &planes[i], &error),
                  error);
    for (size_t y = 0; y < HEIGHT; y++) {
        memcpy((uint8_t *)planes[0] + y * WIDTH, pair.left + y * pair.left_stride, WIDTH);
        memcpy((uint8_t *)planes[1] + y * WIDTH, pair.right + y * pair.right_stride, WIDTH);
    }
    stereo_frame frame = {
        .size = sizeof frame, .left = planes[0], .right = planes[1], .disparity = planes[2]};
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_ERROR_ARGUMENT);
    frame.confidence = planes[3];
    EXPECT_OK(stereo_match(matcher, &frame, &error), error);

    int16_t *expected = match_pair(config, &params, pair);
    expect_same_map(frame.disparity, expected, &params, pair);
    for (int i = 0; i < PIXELS; i++)
        assert_int_equal(frame.confidence[i], expected[PIXELS + i]);
    free(expected);
    stereo_matcher_destroy(matcher);
    free_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_methods_with_each_stage_on_or_off),
        cmocka_unit_test(misaligned_views_with_the_most_patches),
        cmocka_unit_test(no_hole_is_left_even_without_a_match),
        cmocka_unit_test(under_a_memory_limit),
        cmocka_unit_test(through_a_rig),
        cmocka_unit_test(in_the_matchers_own_buffers),
    };
    under_test = STEREO_BACKEND_CPU;
    if (cmocka_run_group_tests_name("cpu", tests, NULL, NULL))
        return 1;
    int devices = 0;
    if (stereo_device_count(&devices, NULL))
        return 77;
    under_test = STEREO_BACKEND_OPENCL;
    return cmocka_run_group_tests_name("opencl", tests, NULL, NULL) != 0;
}
