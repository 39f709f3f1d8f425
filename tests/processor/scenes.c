#include "processor/scenes.h"

#include <stdlib.h>
#include <string.h>

static int lattice(int seed, int x, int y) {
    uint32_t hash =
        (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U + (uint32_t)seed * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 13) * 0x297A2D39U;
    return (int)(hash >> 24);
}

static int value_noise(int seed, int x, int y, int cell) {
    const int column = x / cell, row = y / cell, right = x % cell, down = y % cell;
    int sum = 0;
    for (int j = 0; j < 2; j++)
        sum += (j ? down : cell - down) * ((cell - right) * lattice(seed, column, row + j) +
                                           right * lattice(seed, column + 1, row + j));
    return sum / (cell * cell);
}

uint8_t texture(int seed, int x, int y) {
    x += 1000;
    y += 1000;
    return (uint8_t)((value_noise(seed, x, y, 2) + 2 * value_noise(seed, x, y, 5) +
                      value_noise(seed, x, y, 13)) /
                     4);
}

void render_wall(views *out, int disparity, int rows) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            out->at[0][y][x] = texture(0, x, y);
            out->at[1][y][x] = texture(0, x + disparity, y - rows);
        }
}

void deepen(const views *in, int gain, int offset, deep_views *out) {
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                out->at[view][y][x] = (uint16_t)(in->at[view][y][x] * gain + offset);
}

stereo_image image_of(const void *pixels, stereo_layout layout, stereo_sample sample) {
    return (stereo_image){sizeof(stereo_image), WIDTH, HEIGHT, layout, sample, pixels, 0};
}

stereo_pair *pair_of(test_input *input, stereo_image left, stereo_image right) {
    *input = (test_input){
        {left, right},
        {.size = sizeof input->pair, .left = &input->images[0], .right = &input->images[1]}};
    return &input->pair;
}

stereo_pair *grey_pair(test_input *input, const views *pixels) {
    return pair_of(input, image_of(pixels->at[0], STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8),
                   image_of(pixels->at[1], STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8));
}

stereo_pair *deep_pair(test_input *input, const deep_views *pixels) {
    return pair_of(input, image_of(pixels->at[0], STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT16),
                   image_of(pixels->at[1], STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT16));
}

stereo_processor *create_processor(stereo_preset preset, int disparities,
                                   stereo_processor_options options) {
    stereo_params params = preset_params(STEREO_METHOD_SAD, preset, 1);
    params.min_disparity = STEREO_AUTO;
    params.disparities = disparities;
    stereo_config config = options.config ? *options.config : (stereo_config){0};
    config.size = sizeof config;
    config.backend = STEREO_BACKEND_CPU;
    config.output = STEREO_OUTPUT_FIXED16;
    options.size = sizeof options;
    options.config = &config;
    stereo_processor *processor;
    stereo_error error;
    EXPECT_OK(stereo_processor_create(&params, &options, &processor, &error), error);
    return processor;
}

stereo_processor *usual_processor(stereo_processor_options options) {
    return create_processor(STEREO_PRESET_STANDARD, 32, options);
}

const stereo_result *process(stereo_processor *processor, const stereo_pair *pair) {
    const stereo_result *result;
    stereo_error error;
    EXPECT_OK(stereo_process(processor, pair, &result, &error), error);
    return result;
}

int percent_at(const stereo_result *result, int disparity) {
    const int16_t *map = result->disparity;
    const int pixels = result->width * result->height;
    int count = 0;
    for (int i = 0; i < pixels; i++)
        count += abs(map[i] - disparity * STEREO_FIXED_SCALE) <= STEREO_FIXED_SCALE / 2;
    return 100 * count / pixels;
}

void expect_same_result(const stereo_result *found, const stereo_result *expected) {
    for (int view = 0; view < 2; view++) {
        const stereo_image *a = found->grey[view], *b = expected->grey[view];
        for (int y = 0; y < expected->height; y++)
            if (memcmp((const char *)a->pixels + y * a->stride,
                       (const char *)b->pixels + y * b->stride, expected->width) != 0)
                fail_msg("row %d of view %d differs", y, view);
    }
    assert_false(memcmp(found->disparity, expected->disparity,
                        sizeof(int16_t) * expected->width * expected->height) != 0);
}

void expect_warning(const stereo_result *result, stereo_finding code, const char *words) {
    assert_int_equal(result->warning_count, 1);
    if (result->warnings[0].code != code || !strstr(result->warnings[0].message, words))
        fail_msg("expected \"%s\", not: %s", words, result->warnings[0].message);
}
