/* A processor for video: what it decides once, its queue, and its memory. */
#include <stdatomic.h>
#include <string.h>

#include "processor/scenes.h"

/* The linker sends the library's allocations through these. */
static atomic_int allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
int __real_posix_memalign(void **block, size_t alignment, size_t bytes);

void *__wrap_malloc(size_t bytes) {
    allocations++;
    return __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
    allocations++;
    return __real_calloc(count, bytes);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    allocations++;
    return __real_posix_memalign(block, alignment, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static views pixels;
static deep_views deep;

static int bits_of_frame(stereo_processor *processor, int gain, int offset) {
    test_input input;
    deepen(&pixels, gain, offset, &deep);
    return process(processor, deep_pair(&input, &deep))->input_bits;
}

static void the_first_frame_with_contrast_settles_the_bit_depth(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    bits_of_frame(processor, 0, 0);
    bits_of_frame(processor, 0, 40000);
    assert_int_equal(bits_of_frame(processor, 16, 0), 12);
    assert_int_equal(bits_of_frame(processor, 2, 0), 12);
    bits_of_frame(processor, 0, 40000);
    assert_int_equal(bits_of_frame(processor, 2, 0), 12);
    assert_int_equal(stereo_processor_reset(processor, NULL), STEREO_OK);
    assert_int_equal(bits_of_frame(processor, 2, 0), 9);
    stereo_processor_destroy(processor);
}

static void a_fade_in_does_not_leave_the_video_white(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    assert_int_equal(bits_of_frame(processor, 1, 0), 8);
    assert_int_equal(bits_of_frame(processor, 16, 0), 12);
    stereo_processor_destroy(processor);
}

static void the_size_and_the_start_of_the_range_hold_until_a_reset(void **state) {
    (void)state;
    stereo_processor *processor = create_processor(STEREO_PRESET_STANDARD, STEREO_AUTO,
                                                   (stereo_processor_options){.video = 1});
    test_input input;
    render_wall(&pixels, DISPARITY, 0);
    process(processor, grey_pair(&input, &pixels));
    render_wall(&pixels, -20, 0);
    assert_int_equal(process(processor, &input.pair)->params->min_disparity, 0);
    input.images[0].height = input.images[1].height = HEIGHT / 2;
    assert_int_equal(stereo_processor_submit(processor, &input.pair, NULL), STEREO_ERROR_PAIR);
    assert_int_equal(stereo_processor_reset(processor, NULL), STEREO_OK);
    assert_in_range(percent_at(process(processor, &input.pair), -20), 70, 100);
    stereo_processor_destroy(processor);
}

static void results_come_in_order_from_a_bounded_queue(void **state) {
    (void)state;
    static views frames[3];
    const stereo_config config = {.queue_depth = 3};
    stereo_processor *processor =
        usual_processor((stereo_processor_options){.config = &config, .video = 1});
    const stereo_result *results[3];
    test_input input;
    stereo_error error;
    void *buffer;
    assert_int_equal(stereo_processor_wait(processor, results, NULL), STEREO_ERROR_QUEUE);
    assert_int_equal(stereo_processor_buffer(processor, 1, &buffer, NULL), STEREO_ERROR_ARGUMENT);
    for (int i = 0; i < 3; i++) {
        render_wall(&frames[i], 3 + i, 0);
        EXPECT_OK(stereo_processor_submit(processor, grey_pair(&input, &frames[i]), &error), error);
    }
    assert_int_equal(stereo_processor_submit(processor, &input.pair, NULL), STEREO_ERROR_QUEUE);
    assert_int_equal(stereo_process(processor, &input.pair, results, NULL), STEREO_ERROR_QUEUE);
    assert_int_equal(stereo_processor_reset(processor, NULL), STEREO_ERROR_QUEUE);
    EXPECT_OK(stereo_processor_buffer(processor, PIXELS, &buffer, &error), error);
    memset(buffer, 0, PIXELS);
    for (int i = 0; i < 3; i++)
        EXPECT_OK(stereo_processor_wait(processor, &results[i], &error), error);
    for (int i = 0; i < 3; i++)
        assert_in_range(percent_at(results[i], 3 + i), 90, 100);
    stereo_processor_destroy(processor);
}

static void a_warm_processor_allocates_nothing(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    deepen(&pixels, 16, 0, &deep);
    stereo_calibration calibration = {.size = sizeof calibration};
    assert_int_equal(stereo_calibration_from_focal(&calibration, WIDTH, HEIGHT, 400, 1, NULL),
                     STEREO_OK);
    calibration.either_order = 1;
    const unsigned outputs =
        STEREO_WANT_CONFIDENCE | STEREO_WANT_DEPTH | STEREO_WANT_POINTS | STEREO_WANT_RECTIFIED;
    for (int is_deep = 0; is_deep < 2; is_deep++) {
        stereo_processor *processor =
            create_processor(STEREO_PRESET_DENSE, STEREO_AUTO,
                             (stereo_processor_options){.video = 1, .outputs = outputs});
        test_input input;
        stereo_pair *pair = is_deep ? deep_pair(&input, &deep) : grey_pair(&input, &pixels);
        pair->calibration = &calibration;
        for (int frame = 0; frame < 6; frame++) {
            allocations = 0;
            stereo_result_release(process(processor, pair));
            if (frame != 1) /* which moves a converted frame into the matcher's memory */
                assert_int_equal(allocations > 0, frame == 0);
        }
        stereo_processor_destroy(processor);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_frame_with_contrast_settles_the_bit_depth),
        cmocka_unit_test(a_fade_in_does_not_leave_the_video_white),
        cmocka_unit_test(the_size_and_the_start_of_the_range_hold_until_a_reset),
        cmocka_unit_test(results_come_in_order_from_a_bounded_queue),
        cmocka_unit_test(a_warm_processor_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
