/* Pairs with a calibration: the camera order, depth, points and rectified views. */
#include <string.h>

#include "processor/scenes.h"
#include "support/rig_cases.h"

#define FOCAL 450.0
#define BASELINE 0.1

static views pixels, black;
static stereo_calibration calibration;

/* The calibration names the right camera first, and the images come left first. Only the principal
 * points, six rows apart, tell the cameras apart. */
static void set_up_reversed_rig(void) {
    render_wall(&pixels, DISPARITY, 6);
    calibration = ideal_calibration(WIDTH, HEIGHT, FOCAL, -BASELINE, 0);
    calibration.matrix[0][5] += 6;
}

static const stereo_result *process_raw(stereo_processor *processor, const views *raw) {
    test_input input;
    grey_pair(&input, raw)->calibration = &calibration;
    return process(processor, &input.pair);
}

static int camera_of(const stereo_result *result) {
    stereo_rig_info info = {.size = sizeof info};
    stereo_rig_describe(result->rig, &info);
    return info.camera;
}

static void a_black_pair_leaves_the_order_open(void **state) {
    (void)state;
    set_up_reversed_rig();
    for (int video = 0; video < 2; video++) {
        stereo_processor *processor = usual_processor((stereo_processor_options){.video = video});
        assert_int_equal(camera_of(process_raw(processor, &black)), 1);
        const stereo_result *result = process_raw(processor, &pixels);
        assert_int_equal(camera_of(result), 0);
        assert_in_range(percent_at(result, DISPARITY), 88, 100);
        /* Only a video has settled it. */
        assert_int_equal(camera_of(process_raw(processor, &black)), !video);
        assert_int_equal(stereo_processor_reset(processor, NULL), STEREO_OK);
        assert_int_equal(camera_of(process_raw(processor, &black)), 1);
        stereo_processor_destroy(processor);
    }
}

static void each_pair_of_a_batch_has_its_own_order(void **state) {
    (void)state;
    set_up_reversed_rig();
    static views exchanged;
    memcpy(exchanged.at[0], pixels.at[1], PIXELS);
    memcpy(exchanged.at[1], pixels.at[0], PIXELS);
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    for (int either_order = 0; either_order < 2; either_order++) {
        const stereo_result *first = process_raw(processor, &pixels);
        assert_in_range(percent_at(first, DISPARITY), 88, 100);
        assert_in_range(percent_at(process_raw(processor, &exchanged), DISPARITY), 88, 100);
        assert_ptr_equal(process_raw(processor, &pixels)->rig, first->rig);
        stereo_calibration_reverse(&calibration);
        calibration.either_order = 1;
    }
    stereo_processor_destroy(processor);
}

static void the_order_may_change_with_frames_in_flight(void **state) {
    (void)state;
    set_up_reversed_rig();
    const stereo_config config = {.queue_depth = 3, .memory_limit = 1 << 26};
    stereo_processor *processor =
        usual_processor((stereo_processor_options){.config = &config, .video = 1, .verify = 1});
    stereo_error error;
    for (int i = 0; i < 3; i++) {
        test_input input;
        grey_pair(&input, i ? &pixels : &black)->calibration = &calibration;
        EXPECT_OK(stereo_processor_submit(processor, &input.pair, &error), error);
    }
    for (int i = 0; i < 3; i++) {
        const stereo_result *result;
        EXPECT_OK(stereo_processor_wait(processor, &result, &error), error);
        assert_int_equal(percent_at(result, DISPARITY) >= 88, i > 0);
        assert_int_equal(result->difference->pixels, 0);
    }
    stereo_processor_destroy(processor);
}

static void old_rigs_leave_the_cache_but_outlive_it_in_results(void **state) {
    (void)state;
    set_up_reversed_rig();
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    const stereo_result *first = process_raw(processor, &pixels);
    for (int i = 1; i <= 32; i++) {
        const stereo_calibration other = ideal_calibration(8, 8, FOCAL, i, 0);
        stereo_image corner = image_of(black.at[0], STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8);
        corner.width = corner.height = 8;
        test_input input;
        pair_of(&input, corner, corner)->calibration = &other;
        stereo_result_release(process(processor, &input.pair));
    }
    assert_ptr_not_equal(process_raw(processor, &pixels)->rig, first->rig);
    assert_int_equal(camera_of(first), 0);
    stereo_processor_destroy(processor);
}

static void depth_and_points_follow_the_baseline(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    stereo_processor *processor = create_processor(
        STEREO_PRESET_RAW, 32,
        (stereo_processor_options){.outputs = STEREO_WANT_DEPTH | STEREO_WANT_POINTS});
    calibration.size = sizeof calibration;
    assert_int_equal(
        stereo_calibration_from_focal(&calibration, WIDTH, HEIGHT, FOCAL, BASELINE, NULL),
        STEREO_OK);
    for (int scale = 1; scale <= 2; scale++) {
        const stereo_result *result = process_raw(processor, &pixels);
        const int x = 250, i = 100 * WIDTH + x;
        const double depth = FOCAL * scale * BASELINE / DISPARITY;
        assert_float_equal(result->depth[i], depth, 1e-5);
        assert_float_equal(result->points[3 * i], (x - 159.5) / FOCAL * depth, 1e-5);
        assert_memory_equal(result->rectified[0]->pixels, pixels.at[0], PIXELS);
        assert_null(result->rectified[1]);
        calibration.baseline = 2 * BASELINE;
    }
    stereo_processor_destroy(processor);
}

static void rectified_views_are_8_bit_rgb_or_grey(void **state) {
    (void)state;
    static uint16_t bgra[2][PIXELS][4];
    static uint8_t rgb[PIXELS][3];
    render_wall(&pixels, DISPARITY, 0);
    for (int i = 0; i < PIXELS; i++)
        for (int channel = 0; channel < 3; channel++) {
            rgb[i][channel] = texture(channel, i % WIDTH, i / WIDTH);
            bgra[0][i][2 - channel] = (uint16_t)(16 * rgb[i][channel]);
            bgra[1][i][channel] = (uint16_t)(16 * pixels.at[1][i / WIDTH][i % WIDTH]);
        }
    calibration = ideal_calibration(WIDTH, HEIGHT, FOCAL, BASELINE, 0);
    calibration.width = calibration.height = 0;
    test_input input;
    pair_of(&input, image_of(bgra[0], STEREO_LAYOUT_BGRA, STEREO_SAMPLE_UINT16),
            image_of(bgra[1], STEREO_LAYOUT_BGRA, STEREO_SAMPLE_UINT16))
        ->calibration = &calibration;
    stereo_processor *processor =
        usual_processor((stereo_processor_options){.outputs = STEREO_WANT_RECTIFIED});
    const stereo_result *result = process(processor, &input.pair);
    assert_int_equal(result->rectified[0]->layout, STEREO_LAYOUT_RGB);
    assert_memory_equal(result->rectified[0]->pixels, rgb, sizeof rgb);
    assert_int_equal(result->rectified[1]->layout, STEREO_LAYOUT_GREY);
    assert_memory_equal(result->rectified[1]->pixels, pixels.at[1], PIXELS);
    stereo_processor_destroy(processor);
}

static void the_status_says_whether_a_failure_will_recur(void **state) {
    (void)state;
    stereo_processor *processor =
        usual_processor((stereo_processor_options){.outputs = STEREO_WANT_DEPTH});
    test_input input;
    stereo_pair *pair = grey_pair(&input, &black);
    const stereo_result *result;
    assert_int_equal(stereo_process(processor, pair, &result, NULL), STEREO_ERROR_ARGUMENT);
    pair->calibration = &calibration;
    calibration = ideal_calibration(2 * WIDTH, HEIGHT, FOCAL, BASELINE, 0);
    assert_int_equal(stereo_process(processor, pair, &result, NULL), STEREO_ERROR_PAIR);
    calibration = ideal_calibration(WIDTH, HEIGHT, FOCAL, 0, 0);
    assert_int_equal(stereo_process(processor, pair, &result, NULL), STEREO_ERROR_CALIBRATION);
    calibration = ideal_calibration(WIDTH, HEIGHT, FOCAL, BASELINE, 0);
    assert_int_equal(stereo_process(processor, pair, &result, NULL), STEREO_OK);
    stereo_processor_destroy(processor);
}

static void a_focal_length_in_millimetres_is_refused(void **state) {
    (void)state;
    stereo_error error;
    calibration.size = sizeof calibration;
    assert_int_equal(
        stereo_calibration_from_focal(&calibration, WIDTH, HEIGHT, 3.6, BASELINE, &error),
        STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "give it in pixels"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_black_pair_leaves_the_order_open),
        cmocka_unit_test(each_pair_of_a_batch_has_its_own_order),
        cmocka_unit_test(the_order_may_change_with_frames_in_flight),
        cmocka_unit_test(old_rigs_leave_the_cache_but_outlive_it_in_results),
        cmocka_unit_test(depth_and_points_follow_the_baseline),
        cmocka_unit_test(rectified_views_are_8_bit_rgb_or_grey),
        cmocka_unit_test(the_status_says_whether_a_failure_will_recur),
        cmocka_unit_test(a_focal_length_in_millimetres_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
