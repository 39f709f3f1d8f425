/* The submit/wait queue, the caller's OpenCL buffers and the device's memory. */
#include <stdlib.h>

#include <stereo/opencl.h>

#include "core/integer.h"
#include "support/variants.h"

enum {
    WIDTH = 75,
    HEIGHT = 41,
    DEPTH = 3,
    FRAMES = 8
};

static const stereo_config reference = {.backend = STEREO_BACKEND_REFERENCE};

static stereo_params standard(void) {
    return preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 45);
}

static void expect_map_of(test_pair pair, const int16_t *actual) {
    const stereo_params params = standard();
    int16_t *expected = match_pair(reference, &params, pair);
    expect_same_map(actual, expected, &params, pair);
    free(expected);
}

static void frames_come_back_in_order(void **state) {
    (void)state;
    rng random = rng_for(1);
    const stereo_params params = standard();
    stereo_config config = variant_config();
    config.output = STEREO_OUTPUT_FIXED16;
    config.queue_depth = DEPTH;
    test_pair pairs[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        pairs[i] = make_pair(&random, WIDTH, HEIGHT, SCENERY_SURFACES, &params);
    stereo_matcher *matcher = create_matcher(config, &params, pairs[0]);
    stereo_error error;
    void *maps[DEPTH];
    for (int i = 0; i < DEPTH; i++)
        EXPECT_OK(stereo_matcher_buffer(matcher, 2 * WIDTH * HEIGHT, &maps[i], &error), error);

    for (int i = 0; i < FRAMES + DEPTH; i++) {
        if (i >= DEPTH) {
            EXPECT_OK(stereo_wait(matcher, &error), error);
            expect_map_of(pairs[i - DEPTH], maps[i % DEPTH]);
            free_pair(pairs[i - DEPTH]);
        }
        if (i >= FRAMES)
            continue;
        const stereo_frame frame = {.size = sizeof frame,
                                    .left = pairs[i].left,
                                    .right = pairs[i].right,
                                    .left_stride = pairs[i].left_stride,
                                    .right_stride = pairs[i].right_stride,
                                    .disparity = maps[i % DEPTH]};
        EXPECT_OK(stereo_submit(matcher, &frame, &error), error);
        assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_ERROR_QUEUE);
        if (i >= DEPTH - 1)
            assert_int_equal(stereo_submit(matcher, &frame, NULL), STEREO_ERROR_QUEUE);
    }
    assert_int_equal(stereo_wait(matcher, NULL), STEREO_ERROR_QUEUE);
    stereo_matcher_destroy(matcher);
}

static cl_mem buffer_of(cl_context context, void *data, size_t stride, size_t row_bytes) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, stride * (HEIGHT - 1) + row_bytes,
                                   data, NULL);
    assert_non_null(buffer);
    return buffer;
}

static void the_callers_queue_and_buffers(void **state) {
    (void)state;
    rng random = rng_for(2);
    const stereo_params params = standard();
    const test_pair pair = make_pair(&random, WIDTH, HEIGHT, SCENERY_SURFACES, &params);
    stereo_config config = variant_config();
    config.size = sizeof config;
    config.width = WIDTH;
    config.height = HEIGHT;
    config.output = STEREO_OUTPUT_FIXED16;

    /* The queue outlives its owner, because the second matcher retains it. */
    stereo_matcher *owner = create_matcher(config, &params, pair), *matcher = NULL;
    cl_command_queue queue = stereo_opencl_queue(owner);
    stereo_error error;
    EXPECT_OK(stereo_opencl_matcher_create(&config, &params, queue, &matcher, &error), error);
    stereo_matcher_destroy(owner);
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);

    int16_t map[HEIGHT * WIDTH] = {0};
    stereo_opencl_frame frame = {.size = sizeof frame,
                                 .left = buffer_of(context, pair.left, pair.left_stride, WIDTH),
                                 .right = buffer_of(context, pair.right, pair.right_stride, WIDTH),
                                 .left_stride = pair.left_stride,
                                 .right_stride = pair.right_stride,
                                 .disparity = buffer_of(context, map, 2 * WIDTH, 2 * WIDTH)};
    EXPECT_OK(stereo_opencl_enqueue(matcher, &frame, &error), error);
    clEnqueueReadBuffer(queue, frame.disparity, CL_TRUE, 0, sizeof map, map, 0, NULL, NULL);
    expect_map_of(pair, map);

    frame.right_stride++;
    assert_int_equal(stereo_opencl_enqueue(matcher, &frame, NULL), STEREO_ERROR_ARGUMENT);
    clReleaseMemObject(frame.left);
    clReleaseMemObject(frame.right);
    clReleaseMemObject(frame.disparity);
    stereo_matcher_destroy(matcher);
    free_pair(pair);
}

static void sad_takes_at_most_24_bytes_a_pixel(void **state) {
    (void)state;
    const test_pair size = {.width = 1242, .height = 375};
    for (int disparities = 45; disparities <= STEREO_MAX_DISPARITIES; disparities *= 45) {
        const stereo_params params =
            preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, round_up(disparities, 16));
        stereo_matcher *matcher = create_matcher(variant_config(), &params, size);
        stereo_matcher_info info = {.size = sizeof info};
        stereo_matcher_describe(matcher, &info);
        assert_in_range(info.device_bytes, 1, 24 * size.width * size.height);
        stereo_matcher_destroy(matcher);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_back_in_order),
        cmocka_unit_test(the_callers_queue_and_buffers),
        cmocka_unit_test(sad_takes_at_most_24_bytes_a_pixel),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
