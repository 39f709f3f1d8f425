/* Pairs of many sizes on one processor, from several threads. */
#include <pthread.h>
#include <string.h>

#include "processor/scenes.h"

enum {
    THREADS = 4,
    SIZES = 40, /* more than a processor keeps matchers for */
    TUNED_GROUP = 32
};

static views pixels;

static stereo_pair *top_rows(test_input *input, int rows) {
    grey_pair(input, &pixels);
    input->images[0].height = input->images[1].height = rows;
    return &input->pair;
}

typedef struct worker {
    stereo_processor *processor;
    int first, right;
} worker;

static void *match_every_size(void *argument) {
    worker *self = argument;
    for (int i = 0; i < SIZES; i++) {
        const int rows = 10 + (self->first + i) % SIZES;
        test_input input;
        const stereo_result *result;
        self->right += !stereo_process(self->processor, top_rows(&input, rows), &result, NULL) &&
                       result->height == rows && percent_at(result, DISPARITY) >= 90;
        stereo_result_release(result);
    }
    return NULL;
}

static void threads_share_a_processor(void **state) {
    (void)state;
    render_wall(&pixels, DISPARITY, 0);
    stereo_processor *processor =
        create_processor(STEREO_PRESET_STANDARD, STEREO_AUTO, (stereo_processor_options){0});
    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){processor, 7 * i, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, match_every_size, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].right, SIZES);
    stereo_processor_destroy(processor);
}

static void a_tuned_work_group_size_is_kept_at_a_second_size(void **state) {
    (void)state;
    int devices;
    if (stereo_device_count(&devices, NULL))
        skip();
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    const stereo_config tuned = {.size = sizeof tuned,
                                 .width = WIDTH,
                                 .height = 20,
                                 .backend = STEREO_BACKEND_OPENCL,
                                 .max_work_group = TUNED_GROUP};
    const stereo_config config = {.size = sizeof config, .cache_dir = "tuned"};
    stereo_matcher *matcher;
    stereo_error error;
    EXPECT_OK(stereo_matcher_create(&tuned, &params, &matcher, &error), error);
    EXPECT_OK(stereo_matcher_prefer(matcher, config.cache_dir, &error), error);
    stereo_matcher_destroy(matcher);

    const stereo_processor_options options = {.size = sizeof options, .config = &config};
    stereo_processor *processor;
    EXPECT_OK(stereo_processor_create(&params, &options, &processor, &error), error);
    for (int rows = 20; rows <= 40; rows += 20) {
        test_input input;
        const stereo_matcher_info *info = process(processor, top_rows(&input, rows))->matcher;
        assert_int_equal(info->backend, STEREO_BACKEND_OPENCL);
        assert_in_range(info->max_work_group, 1, TUNED_GROUP);
    }
    stereo_processor_destroy(processor);
}

static void settings_are_checked_at_creation_and_devices_at_the_first_pair(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    char device[] = "no such device";
    const stereo_config config = {.size = sizeof config, .device = device};
    const stereo_processor_options options = {.size = sizeof options, .config = &config};
    stereo_processor *processor;
    params.disparities = STEREO_AUTO;
    params.window = 4;
    assert_int_equal(stereo_processor_create(&params, NULL, &processor, NULL),
                     STEREO_ERROR_ARGUMENT);
    assert_null(processor);
    params.window = 5;
    assert_int_equal(stereo_processor_create(&params, &options, &processor, NULL), STEREO_OK);
    strcpy(device, "0"); /* the processor has its own copy */
    test_input input;
    const stereo_result *result;
    assert_int_equal(stereo_process(processor, top_rows(&input, 20), &result, NULL),
                     STEREO_ERROR_NO_DEVICE);
    stereo_processor_destroy(processor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_processor),
        cmocka_unit_test(a_tuned_work_group_size_is_kept_at_a_second_size),
        cmocka_unit_test(settings_are_checked_at_creation_and_devices_at_the_first_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
