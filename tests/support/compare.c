#include "support/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"

enum {
    DIRT = 0x5a
};

static uint64_t working_bytes(const stereo_matcher *matcher) {
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    return info.host_bytes + info.device_bytes;
}

stereo_matcher *create_matcher(stereo_config config, const stereo_params *params, test_pair pair) {
    config.size = sizeof config;
    config.width = pair.width;
    config.height = pair.height;
    stereo_matcher *matcher = NULL;
    stereo_error error;
    EXPECT_OK(stereo_matcher_create(&config, params, &matcher, &error), error);
    if (config.memory_limit)
        assert_in_range(working_bytes(matcher), 1, config.memory_limit);
    return matcher;
}

static int16_t fixed_at(const uint8_t *row, int x, stereo_output format) {
    if (format == STEREO_OUTPUT_FIXED16)
        return ((const int16_t *)row)[x];
    const float scaled = ((const float *)row)[x] * STEREO_FIXED_SCALE;
    if (scaled == INFINITY)
        return STEREO_FIXED_INVALID;
    assert_true(fabsf(scaled) <= INT16_MAX && scaled == floorf(scaled));
    return (int16_t)scaled;
}

static void expect_dirt(const uint8_t *row, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        assert_int_equal(row[i], DIRT);
}

int16_t *match_pair(stereo_config config, const stereo_params *params, test_pair pair) {
    const size_t sample_bytes = output_sample_bytes(config.output);
    const size_t stride = (pair.width + pair.left_stride % 3) * sample_bytes;
    uint8_t *out = malloc(stride * pair.height);
    const size_t confidence_stride = pair.width + pair.right_stride % 3;
    uint8_t *confidence = malloc(confidence_stride * pair.height);
    int16_t *map = calloc((size_t)pair.width * pair.height, (1 + config.confidence) * sizeof *map);
    if (!out || !confidence || !map)
        abort();

    stereo_matcher *matcher = create_matcher(config, params, pair);
    stereo_error error;
    uint8_t *mask = make_mask(&config, pair);
    stereo_frame frame = {.size = sizeof frame,
                          .mask = mask,
                          .mask_stride = MASK_STRIDE(pair.width),
                          .disparity = out,
                          .disparity_stride = stride,
                          .confidence = config.confidence ? confidence : NULL,
                          .confidence_stride = confidence_stride};
    for (int swapped = 1; swapped >= 0; swapped--) {
        frame.left = swapped ? pair.right : pair.left;
        frame.right = swapped ? pair.left : pair.right;
        frame.left_stride = swapped ? pair.right_stride : pair.left_stride;
        frame.right_stride = swapped ? pair.left_stride : pair.right_stride;
        memset(out, DIRT, stride * pair.height);
        memset(confidence, DIRT, confidence_stride * pair.height);
        EXPECT_OK(stereo_match(matcher, &frame, &error), error);
    }
    stereo_matcher_destroy(matcher);

    for (int y = 0; y < pair.height; y++) {
        const uint8_t *row = out + y * stride;
        for (int x = 0; x < pair.width; x++)
            map[y * pair.width + x] = fixed_at(row, x, config.output);
        expect_dirt(row, pair.width * sample_bytes, stride);
        for (int x = 0; x < pair.width && config.confidence; x++)
            map[(pair.height + y) * pair.width + x] = confidence[y * confidence_stride + x];
        expect_dirt(confidence + y * confidence_stride, pair.width, confidence_stride);
    }
    free(mask);
    free(confidence);
    free(out);
    return map;
}

void expect_same_map(const int16_t *actual, const int16_t *expected, const stereo_params *params,
                     test_pair pair) {
    for (int i = 0; i < pair.width * pair.height; i++)
        if (actual[i] != expected[i])
            fail_msg("(%d, %d) of %dx%d is %d, not %d; %s", i % pair.width, i / pair.width,
                     pair.width, pair.height, actual[i], expected[i], describe_params(params));
}

void expect_reference(stereo_config config, const stereo_params *params, test_pair pair) {
    int16_t *expected = match_pair((stereo_config){.backend = STEREO_BACKEND_REFERENCE,
                                                   .confidence = config.confidence,
                                                   .mask = config.mask,
                                                   .rig = config.rig},
                                   params, pair);
    int16_t *actual = match_pair(config, params, pair);
    pair.height *= 1 + config.confidence; /* which lies below the map */
    expect_same_map(actual, expected, params, pair);
    free(actual);
    free(expected);
}

void expect_reference_in_strips(stereo_config config, const stereo_params *params, test_pair pair,
                                int percent) {
    stereo_matcher *unlimited = create_matcher(config, params, pair);
    config.memory_limit = working_bytes(unlimited) * percent / 100;
    stereo_matcher_destroy(unlimited);
    expect_reference(config, params, pair);
}

void expect_reference_on_random_pair(rng *random, stereo_config config, const stereo_params *params,
                                     int max_width, int max_height) {
    const int width = rng_between(random, 1, rng_between(random, 0, 7) ? max_width : 5);
    const int height = rng_between(random, 1, rng_between(random, 0, 7) ? max_height : 3);
    const scenery kind = rng_between(random, 0, 1) * rng_between(random, 1, SCENERY_COUNT - 1);
    config.output = rng_between(random, STEREO_OUTPUT_FLOAT, STEREO_OUTPUT_FIXED16);
    config.confidence |= rng_between(random, 0, 3) == 0;
    config.mask |= width % 4 == 0;
    const test_pair pair = make_pair(random, width, height, kind, params);
    expect_reference(config, params, pair);
    free_pair(pair);
}
