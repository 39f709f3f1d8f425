/* The warnings that come with a poor map, and the estimated range. */
#include <string.h>

#include "processor/scenes.h"

static views pixels;
static stereo_processor *processor;

/* The result lives until the next call. */
static const stereo_result *look(stereo_preset preset, int disparities, int skip_diagnosis) {
    stereo_processor_destroy(processor);
    processor =
        create_processor(preset, disparities, (stereo_processor_options){.option_prefix = "--"});
    test_input input;
    grey_pair(&input, &pixels)->skip_diagnosis = skip_diagnosis;
    return process(processor, &input.pair);
}

static stereo_coverage coverage_of(const stereo_result *result) {
    stereo_coverage coverage = {.size = sizeof coverage};
    stereo_result_coverage(result, &coverage);
    return coverage;
}

static void a_sound_pair_has_no_warning(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    for (stereo_preset preset = 0; preset <= STEREO_PRESET_DENSE; preset++) {
        const stereo_result *result = look(preset, STEREO_AUTO, 0);
        assert_int_equal(result->warning_count, 0);
        assert_string_equal(stereo_finding_name(result->diagnosis->finding), "none");
        assert_int_equal(result->params->min_disparity, 0);
        assert_in_range(result->params->disparities, 16, 32);
        assert_in_range(coverage_of(result).measured, 90, 100);
        assert_null(result->confidence);
    }
}

static void views_of_different_things_do_not_match(void **state) {
    (void)state;
    enum {
        MIRRORED = 1,
        UPSIDE_DOWN = 2,
        UNRELATED = 4
    };
    for (int kind = MIRRORED; kind <= UNRELATED; kind++) {
        render_wall(&pixels, DISPARITY, 0);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                pixels.at[1][y][x] = texture(kind & UNRELATED, kind & MIRRORED ? WIDTH - x : x,
                                             kind & UPSIDE_DOWN ? HEIGHT - y : y);
        expect_warning(look(STEREO_PRESET_RAW, 32, 0), STEREO_FINDING_NO_MATCH, "do not match");
        const stereo_result *dense = look(STEREO_PRESET_DENSE, STEREO_AUTO, 0);
        expect_warning(dense, STEREO_FINDING_NO_MATCH, "the views do not match");
        assert_in_range(coverage_of(dense).valid, 100, 100);
        assert_in_range(coverage_of(dense).measured, 0, 40);
    }
}

static void a_repeating_pattern_is_no_mismatch(void **state) {
    (void)state;
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                pixels.at[view][y][x] = texture(0, (x + view * DISPARITY) % 40, y % 40);
    const stereo_result *result = look(STEREO_PRESET_STANDARD, 32, 0);
    assert_int_equal(result->warning_count, 0);
    assert_in_range(percent_at(result, DISPARITY), 90, 100);
}

static void a_row_offset_that_is_corrected_hides_nothing(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 2);
    expect_warning(look(STEREO_PRESET_STANDARD, 32, 0), STEREO_FINDING_NOT_RECTIFIED,
                   "2.0 rows apart, so the map will be poor; give the rig's calibration with "
                   "--calib, or add --rectify auto or --align-rows on");
    assert_int_equal(look(STEREO_PRESET_DENSE, 32, 0)->warning_count, 0);
    render_wall(&pixels, 40, 2);
    expect_warning(look(STEREO_PRESET_DENSE, 16, 0), STEREO_FINDING_NEARER_THAN_RANGE,
                   "disparity 40");
    render_wall(&pixels, -DISPARITY, 2);
    expect_warning(look(STEREO_PRESET_DENSE, STEREO_AUTO, 0), STEREO_FINDING_SWAPPED, "swapped");
}

static void blank_and_identical_views_are_named(void **state) {
    (void)state;
    render_wall(&pixels, 0, 0);
    expect_warning(look(STEREO_PRESET_STANDARD, 32, 0), STEREO_FINDING_IDENTICAL, "identical");
    memset(pixels.at[1], 0, PIXELS);
    expect_warning(look(STEREO_PRESET_STANDARD, 32, 0), STEREO_FINDING_NO_TEXTURE, "no texture");
}

static void a_short_range_shows_in_the_map_too(void **state) {
    (void)state;
    render_wall(&pixels, 16, 0);
    const stereo_result *result = look(STEREO_PRESET_STANDARD, 16, 1);
    assert_null(result->diagnosis);
    expect_warning(
        result, STEREO_FINDING_NEARER_THAN_RANGE,
        "top end of the range (15), so near objects may lie beyond it; raise --disparities");
}

static void a_map_with_little_measured_names_a_cause(void **state) {
    (void)state;
    rng random = rng_for(0);
    render_wall(&pixels, DISPARITY, 0);
    for (int view = 0; view < 2; view++)
        for (int y = HEIGHT / 8; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                pixels.at[view][y][x] = (uint8_t)rng_between(&random, 20, 24);
    expect_warning(look(STEREO_PRESET_STANDARD, STEREO_AUTO, 0), STEREO_FINDING_FEW_MEASURED,
                   "mostly empty: the scene probably has too little texture");
    expect_warning(look(STEREO_PRESET_DENSE, STEREO_AUTO, 1), STEREO_FINDING_FEW_MEASURED,
                   "mostly guessed");
}

static void a_high_min_confidence_is_named_as_the_cause(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 32);
    params.min_confidence = 255;
    const stereo_config config = {.size = sizeof config, .backend = STEREO_BACKEND_CPU};
    const stereo_processor_options options = {.size = sizeof options, .config = &config};
    stereo_processor_destroy(processor);
    assert_int_equal(stereo_processor_create(&params, &options, &processor, NULL), STEREO_OK);
    rng random = rng_for(0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels.at[0][y][x] ^= (uint8_t)rng_between(&random, 0, 31);
    test_input input;
    expect_warning(process(processor, grey_pair(&input, &pixels)), STEREO_FINDING_FEW_MEASURED,
                   "lower min-confidence");
}

static void a_given_minimum_starts_the_estimated_range(void **state) {
    (void)state;
    render_wall(&pixels, -100, 0);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 1);
    params.min_disparity = -110;
    params.disparities = STEREO_AUTO;
    const stereo_config config = {.size = sizeof config, .backend = STEREO_BACKEND_CPU};
    const stereo_processor_options options = {.size = sizeof options, .config = &config};
    stereo_processor_destroy(processor);
    stereo_error error;
    EXPECT_OK(stereo_processor_create(&params, &options, &processor, &error), error);
    test_input input;
    const stereo_result *result = process(processor, grey_pair(&input, &pixels));
    assert_int_equal(result->params->min_disparity, -110);
    assert_in_range(result->params->disparities, 16, 32);
    assert_int_equal(result->warning_count, 0);
    assert_in_range(coverage_of(result).valid, 60, 75);
}

static int destroy_last(void **state) {
    (void)state;
    stereo_processor_destroy(processor);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_pair_has_no_warning),
        cmocka_unit_test(views_of_different_things_do_not_match),
        cmocka_unit_test(a_repeating_pattern_is_no_mismatch),
        cmocka_unit_test(a_row_offset_that_is_corrected_hides_nothing),
        cmocka_unit_test(blank_and_identical_views_are_named),
        cmocka_unit_test(a_short_range_shows_in_the_map_too),
        cmocka_unit_test(a_map_with_little_measured_names_a_cause),
        cmocka_unit_test(a_high_min_confidence_is_named_as_the_cause),
        cmocka_unit_test(a_given_minimum_starts_the_estimated_range),
    };
    return cmocka_run_group_tests(tests, NULL, destroy_last);
}
