/* Blank areas, masks and depth limits give the reference's bytes on every back end, and in bands.
 */
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "cpu/kernels.h"
#include "geometry/rig.h"
#include "support/rigs.h"
#include "support/variants.h"

/* Runs of a row that vary by 0 to 3 grey levels, with any start and length. */
static test_pair pair_with_blank_runs(rng *random, int width, int height,
                                      const stereo_params *params) {
    const test_pair pair = make_pair(random, width, height, SCENERY_SURFACES, params);
    for (int y = 0; y < height; y++) {
        const int start = rng_between(random, -width / 2, width),
                  level = rng_between(random, 0, 252);
        const int end = min_int(start + rng_between(random, 16, 16 + width), width);
        const int spread = rng_between(random, 0, 3);
        for (int x = max_int(start, 0); x < end; x++)
            pair.left[y * pair.left_stride + x] =
                (uint8_t)(level + (rng_between(random, 0, 15) ? 0 : spread));
    }
    return pair;
}

static void expect_screened_alike(stereo_config config, int rounds) {
    rng random = rng_for(1);
    for (int round = 0; round < test_rounds(rounds); round++) {
        stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 64);
        vary_thresholds(&random, &params);
        params.min_texture = rng_between(&random, 1, 3);
        params.speckle_size = round % 3;
        config.mask = round % 2;
        const test_pair pair = pair_with_blank_runs(&random, rng_between(&random, 1, 200),
                                                    rng_between(&random, 1, 40), &params);
        expect_reference(config, &params, pair);
        free_pair(pair);
    }
}

static void on_each_instruction_set(void **state) {
    (void)state;
    for (int rank = 0; cpu_kernels_at(rank); rank++)
        expect_screened_alike(
            (stereo_config){.backend = STEREO_BACKEND_CPU, .variant = cpu_kernels_at(rank)->name},
            30);
}

static void on_this_variant(void **state) {
    (void)state;
    expect_screened_alike(variant_config(), 12);
}

/* Rigs of each kind, whole and in bands. */
static void expect_limited_alike(stereo_config config) {
    rng random = rng_for(2);
    for (int round = 0; round < test_rounds(8); round++) {
        stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 16);
        stereo_calibration plain = {.size = sizeof plain};
        assert_int_equal(stereo_calibration_from_focal(&plain, 150, 160, 150, 0.1, NULL),
                         STEREO_OK);
        stereo_rig *rig = round < 2 ? create_rig(&plain) : random_rig(&random, 150, 160);
        config.rig = rig;
        config.mask = config.confidence = 1;
        config.output = round % 2;
        const view_shape views = shape_of_views(&config);
        params.speckle_size = 4;
        params.fill = round % 4 == 1;
        params.min_depth = (float)(views.depth_scale / 12);
        params.max_depth = (float)(views.depth_scale / 3);
        const test_pair pair = make_pair(&random, 150, 160, SCENERY_SURFACES, &params);
        expect_reference(config, &params, pair);
        if (!params.fill)
            expect_reference_in_strips(config, &params, pair, 95);
        free_pair(pair);
        stereo_rig_destroy(rig);
    }
}

static void masks_and_depth_limits_through_rigs(void **state) {
    (void)state;
    expect_limited_alike((stereo_config){.backend = STEREO_BACKEND_CPU});
    expect_limited_alike((stereo_config){.backend = STEREO_BACKEND_OPENCL});
}

static void each_needs_its_part_of_the_config(void **state) {
    (void)state;
    uint8_t image[4] = {0};
    float map[4];
    const stereo_config config = {
        .size = sizeof config, .width = 2, .height = 2, .backend = STEREO_BACKEND_CPU};
    const stereo_frame frame = {
        .size = sizeof frame, .left = image, .right = image, .disparity = map, .mask = image};
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 2);
    stereo_matcher *matcher;
    stereo_error error;
    EXPECT_OK(stereo_matcher_create(&config, &params, &matcher, &error), error);
    assert_int_equal(stereo_match(matcher, &frame, &error), STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "set mask in the config"));
    stereo_matcher_destroy(matcher);
    params.max_depth = 5;
    assert_int_equal(stereo_matcher_create(&config, &params, &matcher, &error),
                     STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "give a calibration"));
}

int main(void) {
    const struct CMUnitTest once[] = {
        cmocka_unit_test(on_each_instruction_set),
        cmocka_unit_test(masks_and_depth_limits_through_rigs),
        cmocka_unit_test(each_needs_its_part_of_the_config),
    };
    const struct CMUnitTest for_variants[] = {cmocka_unit_test(on_this_variant)};
    return cmocka_run_group_tests(once, NULL, NULL) ? 1 : run_for_each_variant(for_variants, 1);
}
