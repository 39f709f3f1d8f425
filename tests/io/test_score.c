/* stereo/score.h on a caller's own arrays. The benchmarks' rules are tested through stereo eval. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stereo/score.h>

static const float PADDED[2][3] = {{5, NAN, 99}, {8, 5, 99}}, FIVES[2][2] = {{5, 5}, {5, 5}};
static const stereo_image ESTIMATE = {
    sizeof ESTIMATE,         2, 2, .sample = STEREO_SAMPLE_FLOAT, .pixels = PADDED,
    .stride = sizeof *PADDED};
static const stereo_image TRUTH = {sizeof TRUTH, 2, 2, .sample = STEREO_SAMPLE_FLOAT,
                                   .pixels = FIVES};

static void strides_nan_and_alpha_are_understood(void **state) {
    (void)state;
    stereo_score score = {.size = sizeof score};
    assert_int_equal(stereo_score_map(&ESTIMATE, &TRUTH, NULL, NULL, &score, NULL), STEREO_OK);
    assert_int_equal(score.valid_pixels, 3);
    assert_true(score.bad_percent[STEREO_BAD_2][STEREO_HOLES_WRONG] == 50);
    assert_true(score.mean_error_valid == 1);

    static const uint8_t colours[4][4] = {{255, 255, 255, 0}, {0}, {255, 255, 255}, {255, 0, 255}};
    const stereo_image mask = {sizeof mask, 2, 2, STEREO_LAYOUT_BGRA, .pixels = colours};
    const stereo_score_options options = {.size = sizeof options, .mask = &mask};
    assert_int_equal(stereo_score_map(&ESTIMATE, &TRUTH, &options, NULL, &score, NULL), STEREO_OK);
    assert_int_equal(score.scored_pixels, 2);
    assert_true(score.mean_error_valid == 1.5);
}

static void senseless_maps_are_refused(void **state) {
    (void)state;
    stereo_image wrong[] = {TRUTH, TRUTH, TRUTH, TRUTH, TRUTH};
    wrong[0].size = 0;
    wrong[1].width = 0;
    wrong[2].sample = STEREO_SAMPLE_UINT16;
    wrong[3].pixels = NULL;
    wrong[4].stride = sizeof(float);
    stereo_score score = {.size = sizeof score};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(stereo_score_map(&wrong[i], &TRUTH, NULL, NULL, &score, NULL),
                         STEREO_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_nan_and_alpha_are_understood),
        cmocka_unit_test(senseless_maps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
