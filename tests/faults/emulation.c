#include "faults/emulation.h"

#include <stdlib.h>
#include <string.h>

stereo_error last_notice;

int reset_layer(void **state) {
    (void)state;
    int count = 0;
    stereo_device_count(&count, NULL);
    if (!layer.loaded)
        fail_msg("OPENCL_LAYERS did not load the layer; that takes ocl-icd 2.3 or later");
    layer = (layer_state){.loaded = true};
    last_notice.message[0] = 0;
    return 0;
}

int expect_no_objects(void **state) {
    (void)state;
    assert_int_equal(layer.live_objects, 0);
    assert_int_equal(layer.live_events, 0);
    assert_int_equal(layer.delayed_transfers, 0);
    if (!layer.failure)
        assert_int_equal(layer.live_mappings, 0);
    return 0;
}

static void keep_notice(void *user, const char *message) {
    (void)user;
    strncpy(last_notice.message, message, sizeof last_notice.message - 1);
}

stereo_config emulated_config(stereo_backend backend, test_pair pair) {
    return (stereo_config){.size = sizeof(stereo_config),
                           .width = pair.width,
                           .height = pair.height,
                           .output = STEREO_OUTPUT_FIXED16,
                           .backend = backend,
                           .notice = keep_notice};
}

stereo_params usual_params(stereo_method method, stereo_preset preset) {
    stereo_params params = preset_params(method, preset, 48);
    params.min_disparity = -2;
    params.speckle_size = params.speckle_size ? 20 : 0;
    return params;
}

test_pair usual_pair(int width, int height) {
    rng random = rng_for(width);
    const stereo_params params = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
    return make_pair(&random, width, height, SCENERY_SURFACES, &params);
}

stereo_frame frame_of(test_pair pair, void *map) {
    return (stereo_frame){.size = sizeof(stereo_frame),
                          .left = pair.left,
                          .right = pair.right,
                          .left_stride = pair.left_stride,
                          .right_stride = pair.right_stride,
                          .disparity = map};
}

static void *pinned(stereo_matcher *matcher, const void *content, size_t bytes) {
    void *buffer = NULL;
    stereo_error error;
    EXPECT_OK(stereo_matcher_buffer(matcher, bytes, &buffer, &error), error);
    return content ? memcpy(buffer, content, bytes) : memset(buffer, 0x5a, bytes);
}

stereo_frame pinned_frame(stereo_matcher *matcher, test_pair pair) {
    pair.left = pinned(matcher, pair.left, pair.left_stride * (pair.height - 1) + pair.width);
    pair.right = pinned(matcher, pair.right, pair.right_stride * (pair.height - 1) + pair.width);
    return frame_of(pair, pinned(matcher, NULL, sizeof(int16_t) * pair.width * pair.height));
}

int16_t *reference_map(const stereo_params *params, test_pair pair) {
    int16_t *map = malloc(sizeof *map * pair.width * pair.height);
    stereo_matcher *matcher =
        create_matcher(emulated_config(STEREO_BACKEND_REFERENCE, pair), params, pair);
    const stereo_frame frame = frame_of(pair, map);
    stereo_error error;
    EXPECT_OK(stereo_match(matcher, &frame, &error), error);
    stereo_matcher_destroy(matcher);
    return map;
}

stereo_matcher_info expect_right(stereo_config config, const stereo_params *params,
                                 test_pair pair) {
    const size_t bytes = sizeof(int16_t) * pair.width * pair.height;
    int16_t *expected = reference_map(params, pair), *actual = malloc(bytes);
    if (!actual)
        abort();
    stereo_matcher *matcher = create_matcher(config, params, pair);
    const stereo_frame frame = frame_of(pair, actual);
    for (int i = 0; i < 2; i++) {
        stereo_error error;
        memset(actual, 0x5a, bytes);
        EXPECT_OK(stereo_match(matcher, &frame, &error), error);
        expect_same_map(actual, expected, params, pair);
    }
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    stereo_matcher_destroy(matcher);
    free(actual);
    free(expected);
    return info;
}

void expect_words(const char *message, const char *words) {
    if (!strstr(message, words))
        fail_msg("'%s' is not in '%s'", words, message);
}

void expect_refusal(stereo_config config, const stereo_params *params, stereo_status status,
                    const char *words) {
    stereo_matcher *matcher = NULL;
    stereo_error error;
    assert_int_equal(stereo_matcher_create(&config, params, &matcher, &error), status);
    assert_null(matcher);
    expect_words(error.message, words);
}
