/* The geometry API: what a rig makes of a calibration, the mask, and reprojection. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/rig.h"
#include "support/rigs.h"

enum {
    WIDTH = 96,
    HEIGHT = 64,
    PIXELS = WIDTH * HEIGHT,
    FOCAL = 100
};

static stereo_rig_info info_of(const stereo_calibration *calibration) {
    stereo_rig *rig = create_rig(calibration);
    stereo_rig_info info = {.size = sizeof info};
    stereo_rig_describe(rig, &info);
    stereo_rig_destroy(rig);
    return info;
}

static void the_left_or_upper_camera_owns_the_map(void **state) {
    (void)state;
    for (int layout = 0; layout < 4; layout++) {
        const int vertical = layout / 2, camera = layout % 2;
        const double step = camera ? -0.1 : 0.1;
        const stereo_calibration calibration =
            ideal_calibration(WIDTH, HEIGHT, FOCAL, vertical ? 0 : step, vertical ? step : 0);
        const stereo_rig_info info = info_of(&calibration);
        assert_int_equal(info.vertical, vertical);
        assert_int_equal(info.camera, camera);
        assert_false(info.warps);
        assert_float_equal(info.baseline, 0.1, 1e-7);
    }
}

static void expect_refusal(const stereo_calibration *calibration, const char *word) {
    stereo_rig *rig = NULL;
    stereo_error error;
    assert_int_equal(stereo_rig_create(calibration, &rig, &error), STEREO_ERROR_ARGUMENT);
    assert_null(rig);
    if (!strstr(error.message, word))
        fail_msg("'%s' lacks '%s'", error.message, word);
}

#define EXPECT_REFUSAL(change, word)                                                               \
    do {                                                                                           \
        stereo_calibration changed = ideal_calibration(WIDTH, HEIGHT, FOCAL, 0.1, 0);              \
        changed.change;                                                                            \
        expect_refusal(&changed, word);                                                            \
    } while (0)

static void senseless_calibrations_are_refused(void **state) {
    (void)state;
    expect_refusal(NULL, "NULL");
    EXPECT_REFUSAL(width = 0, "width");
    EXPECT_REFUSAL(lens[1] = 7, "lens model");
    EXPECT_REFUSAL(matrix[1][0] = NAN, "second camera's matrix");
    EXPECT_REFUSAL(matrix[0][6] = 48, "transposed");
    EXPECT_REFUSAL(distortion[0][4] = INFINITY, "not finite");
    EXPECT_REFUSAL(rotation[0] = -1, "not a rotation");
    EXPECT_REFUSAL(translation[0] = 0, "side by side");
    EXPECT_REFUSAL(translation[2] = 1, "side by side");
    EXPECT_REFUSAL(matrix[0][2] = 5000, "no pixel");
    EXPECT_REFUSAL(projection[0][0] = FOCAL, "projection");
}

static void a_matcher_refuses_a_rig_of_another_size(void **state) {
    (void)state;
    const stereo_calibration calibration = ideal_calibration(WIDTH, HEIGHT, FOCAL, 0.1, 0);
    stereo_rig *rig = create_rig(&calibration);
    const stereo_config config = {.size = sizeof config, .width = 64, .height = 64, .rig = rig};
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    stereo_matcher *matcher;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(&config, &params, &matcher, &error),
                     STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "96x64"));
    stereo_rig_destroy(rig);
}

/* The principal points differ by 500 pixels, which must count exactly once. */
static void both_formats_reproject_to_the_same_place(void **state) {
    (void)state;
    const stereo_calibration calibration = {
        .size = sizeof calibration,
        .width = 4,
        .height = 2,
        .projection = {{800, 0, 1, 0, 0, 400, 3, 0, 0, 0, 1, 0},
                       {800, 0, 501, -800 * 0.5, 0, 400, 3, 0, 0, 0, 1, 0}}};
    const float floats[2][4] = {{INFINITY, -500, -501, -400}, {0, 0, 0, -300}};
    const int16_t fixed[2][5] = {{STEREO_FIXED_INVALID, -8000, -8016, -6400}, {0, 0, 0, -4800}};
    stereo_rig *rig = create_rig(&calibration);
    float depth[8], points[8][3];
    stereo_error error;
    EXPECT_OK(stereo_reproject(rig, STEREO_OUTPUT_FLOAT, floats, 0, depth, NULL, &error), error);
    EXPECT_OK(
        stereo_reproject(rig, STEREO_OUTPUT_FIXED16, fixed, sizeof *fixed, NULL, *points, &error),
        error);
    const float expected[8] = {INFINITY, INFINITY, INFINITY, 4, 0.8f, 0.8f, 0.8f, 2};
    for (int i = 0; i < 8; i++)
        assert_true(depth[i] == expected[i] && points[i][2] == expected[i]);
    assert_float_equal(points[7][0], (3 - 1) * 2.0 / 800, 1e-7);
    assert_float_equal(points[7][1], (1 - 3) * 2.0 / 400, 1e-7);
    stereo_rig_destroy(rig);
}

/* Marks the pixels of a camera's rectified image that come from inside its raw one. */
static void find_inside(const stereo_rig *rig, int camera, uint8_t inside[PIXELS]) {
    uint8_t white[PIXELS];
    memset(white, 255, sizeof white);
    stereo_error error;
    EXPECT_OK(stereo_rectify(rig, camera, 1, white, 0, inside, 0, &error), error);
}

static void nothing_outside_a_raw_image_is_matched(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    int outside = 0, valid = 0;
    for (int round = 0; round < 12; round++) {
        rng random = rng_for(round);
        stereo_rig *rig = random_rig(&random, WIDTH, HEIGHT);
        uint8_t own[PIXELS], other[PIXELS];
        find_inside(rig, rig->info.camera, own);
        find_inside(rig, !rig->info.camera, other);
        const test_pair pair = make_pair(&random, WIDTH, HEIGHT, SCENERY_NOISE, &params);
        int16_t *map =
            match_pair((stereo_config){.backend = STEREO_BACKEND_CPU, .rig = rig}, &params, pair);
        for (int i = 0; i < PIXELS; i++) {
            outside += !own[i];
            if (map[i] == STEREO_FIXED_INVALID)
                continue;
            valid++;
            assert_true(own[i]);
            assert_true(other[i - map[i] / STEREO_FIXED_SCALE * (rig->info.vertical ? WIDTH : 1)]);
        }
        free(map);
        free_pair(pair);
        stereo_rig_destroy(rig);
    }
    assert_true(outside > PIXELS && valid > PIXELS);
}

/* With k1 = -0.5 the model turns back 0.82 focal lengths out, well within this wide view. */
static void a_lens_model_that_turns_back_leaves_no_ghost(void **state) {
    (void)state;
    stereo_calibration calibration = ideal_calibration(WIDTH, HEIGHT, 30, 0.1, 0);
    calibration.distortion[0][0] = calibration.distortion[1][0] = -0.5;
    stereo_rig *rig = create_rig(&calibration);
    uint8_t inside[PIXELS];
    find_inside(rig, 0, inside);
    assert_true(inside[HEIGHT / 2 * WIDTH + WIDTH / 2]);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_true(!inside[y * WIDTH + x] || hypot(x - 47.5, y - 31.5) < 0.82 * 30);
    stereo_rig_destroy(rig);
}

static void each_channel_is_rectified_like_a_grey_image(void **state) {
    (void)state;
    for (int round = 0; round < 8; round++) {
        rng random = rng_for(round);
        stereo_rig *rig = random_rig(&random, WIDTH, HEIGHT);
        uint8_t grey[2][PIXELS], colour[2][PIXELS][3] = {0};
        for (int i = 0; i < PIXELS; i++)
            grey[0][i] = colour[0][i][2] = (uint8_t)rng_between(&random, 0, 255);
        stereo_error error;
        EXPECT_OK(stereo_rectify(rig, 1, 1, grey[0], 0, grey[1], 0, &error), error);
        EXPECT_OK(
            stereo_rectify(rig, 1, 3, (uint8_t *)colour[0], 0, (uint8_t *)colour[1], 0, &error),
            error);
        for (int i = 0; i < PIXELS; i++)
            assert_true(colour[1][i][2] == grey[1][i] && colour[1][i][0] == 0);
        stereo_rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_left_or_upper_camera_owns_the_map),
        cmocka_unit_test(senseless_calibrations_are_refused),
        cmocka_unit_test(a_matcher_refuses_a_rig_of_another_size),
        cmocka_unit_test(both_formats_reproject_to_the_same_place),
        cmocka_unit_test(nothing_outside_a_raw_image_is_matched),
        cmocka_unit_test(a_lens_model_that_turns_back_leaves_no_ghost),
        cmocka_unit_test(each_channel_is_rectified_like_a_grey_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
