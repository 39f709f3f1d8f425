/* Every kernel, on pairs small enough for Oclgrind's simulator. */
#include "core/integer.h"
#include "support/rigs.h"
#include "support/variants.h"

static void check(stereo_params params, int width, int height, stereo_output format) {
    rng random = rng_for(width);
    stereo_config config = variant_config();
    config.output = format;
    const test_pair pair = make_pair(&random, width, height, SCENERY_SURFACES, &params);
    expect_reference(config, &params, pair);
    free_pair(pair);
}

static void raw_with_wide_costs(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 19);
    params.window = 17;
    params.min_disparity = -7;
    check(params, 37, 5, STEREO_OUTPUT_FIXED16);
}

static void standard_over_several_tiles(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 13);
    params.window = 5;
    params.min_disparity = -3;
    check(params, 37, 34, STEREO_OUTPUT_FLOAT);
    check(params, 1, 1, STEREO_OUTPUT_FIXED16);
}

static void range_wider_than_the_image(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 128);
    params.speckle_size = 0;
    params.min_disparity = 2;
    check(params, 34, 3, STEREO_OUTPUT_FIXED16);
}

/* The tiled kernel rounds its group up to whole warps, so here some work-items make no sums. */
static void range_that_leaves_work_items_over(void **state) {
    (void)state;
    rng random = rng_for(1);
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 100);
    const stereo_config config = {.backend = STEREO_BACKEND_OPENCL, .variant = "portable"};
    const test_pair pair = make_pair(&random, 34, 3, SCENERY_SURFACES, &params);
    expect_reference(config, &params, pair);
    free_pair(pair);
}

static void groups_of_one_under_the_tallest_window(void **state) {
    (void)state;
    rng random = rng_for(1);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 5);
    params.window = STEREO_MAX_WINDOW;
    params.min_disparity = -2;
    const stereo_config config = {
        .backend = STEREO_BACKEND_OPENCL, .variant = "vector", .max_work_group = 1};
    const test_pair pair = make_pair(&random, 13, 9, SCENERY_SURFACES, &params);
    expect_reference(config, &params, pair);
    free_pair(pair);
}

static void semi_global_in_strips(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 19);
    params.min_disparity = -3;
    rng random = rng_for(1);
    const test_pair pair = make_pair(&random, 13, 11, SCENERY_SURFACES, &params);
    expect_reference_in_strips(variant_config(), &params, pair, 75);
    free_pair(pair);
}

static void dense_with_confidence(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_DENSE, 7);
    params.window = 3;
    params.min_disparity = -3;
    params.speckle_size = 0;
    rng random = rng_for(1);
    const stereo_config config = {.backend = STEREO_BACKEND_OPENCL, .confidence = 1};
    expect_reference_through_rig(&random, config, &params, 35, 17);
}

static void raw_images_through_a_rig(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 4);
    rng random = rng_for(1);
    expect_reference_through_rig(&random, variant_config(), &params, 13, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raw_with_wide_costs),        cmocka_unit_test(standard_over_several_tiles),
        cmocka_unit_test(range_wider_than_the_image), cmocka_unit_test(semi_global_in_strips),
        cmocka_unit_test(raw_images_through_a_rig),
    };
    const struct CMUnitTest once[] = {
        cmocka_unit_test(dense_with_confidence),
        cmocka_unit_test(range_that_leaves_work_items_over),
        cmocka_unit_test(groups_of_one_under_the_tallest_window),
    };
    const int status = run_for_each_variant(tests, COUNT_OF(tests));
    return status ? status : cmocka_run_group_tests(once, NULL, NULL);
}
