/* Synthetic pairs, and short ways to put them through a processor. Includes cmocka. */
#ifndef STEREO_TESTS_PROCESSOR_SCENES_H
#define STEREO_TESTS_PROCESSOR_SCENES_H

#include <stereo/processor.h>

#include "support/compare.h"

enum {
    WIDTH = 320,
    HEIGHT = 200,
    PIXELS = WIDTH * HEIGHT,
    DISPARITY = 9
};

typedef struct views {
    uint8_t at[2][HEIGHT][WIDTH];
} views;

typedef struct deep_views {
    uint16_t at[2][HEIGHT][WIDTH];
} deep_views;

/* An endless texture with detail at several scales. Each seed gives another. */
uint8_t texture(int seed, int x, int y);

/* A textured wall at this disparity, which the right view sees `rows` lower. */
void render_wall(views *out, int disparity, int rows);

/* Each sample becomes sample x gain + offset. */
void deepen(const views *in, int gain, int offset, deep_views *out);

/* A packed image of the usual size. */
stereo_image image_of(const void *pixels, stereo_layout layout, stereo_sample sample);

/* The images of a pair, and the pair. Pass it on by pointer: it points into itself. */
typedef struct test_input {
    stereo_image images[2];
    stereo_pair pair;
} test_input;

stereo_pair *pair_of(test_input *input, stereo_image left, stereo_image right);
stereo_pair *grey_pair(test_input *input, const views *pixels);
stereo_pair *deep_pair(test_input *input, const deep_views *pixels);

/* SAD on the CPU, with a fixed-point map. options.config may add to that. */
stereo_processor *create_processor(stereo_preset preset, int disparities,
                                   stereo_processor_options options);

/* The standard preset with 32 disparities. */
stereo_processor *usual_processor(stereo_processor_options options);

const stereo_result *process(stereo_processor *processor, const stereo_pair *pair);

/* The share of all pixels, in percent, that lie within half a pixel of this disparity. */
int percent_at(const stereo_result *result, int disparity);

/* Compares the frame that was matched, and the map. */
void expect_same_result(const stereo_result *found, const stereo_result *expected);

/* Expects this warning alone, with these words in its message. */
void expect_warning(const stereo_result *result, stereo_finding code, const char *words);

#endif
