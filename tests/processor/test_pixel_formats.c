/* The same picture gives the same map in every layout and sample type. */
#include <math.h>

#include "processor/scenes.h"

enum {
    PADDING = 8 /* bytes after each row */
};

typedef struct storage {
    stereo_layout layout;
    stereo_sample sample;
    double gain;
} storage;

static uint8_t colour_at(int view, int x, int y, int channel) {
    return texture(channel, x + view * DISPARITY, y);
}

static stereo_image store_view(int view, storage how) {
    static float memory[2][HEIGHT * (4 * WIDTH + PADDING)];
    const int channels = how.layout >= STEREO_LAYOUT_RGBA ? 4 : 3;
    const int reversed = how.layout == STEREO_LAYOUT_BGR || how.layout == STEREO_LAYOUT_BGRA;
    stereo_image image = image_of(memory[view], how.layout, how.sample);
    image.stride = ((size_t)channels * WIDTH << how.sample) + PADDING;
    for (int y = 0; y < HEIGHT; y++) {
        void *row = (char *)memory[view] + y * image.stride;
        for (int i = 0; i < channels * WIDTH; i++) {
            const int x = i / channels, c = i % channels;
            const double value =
                c == 3 ? x % 251 : how.gain * colour_at(view, x, y, reversed ? 2 - c : c);
            if (how.sample == STEREO_SAMPLE_FLOAT)
                ((float *)row)[i] = (float)value;
            else if (how.sample == STEREO_SAMPLE_UINT16)
                ((uint16_t *)row)[i] = (uint16_t)value;
            else
                ((uint8_t *)row)[i] = (uint8_t)value;
        }
    }
    return image;
}

static void colour_gives_its_bt601_grey_however_it_is_stored(void **state) {
    (void)state;
    static views grey;
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                grey.at[view][y][x] =
                    (uint8_t)((9798 * colour_at(view, x, y, 0) + 19235 * colour_at(view, x, y, 1) +
                               3735 * colour_at(view, x, y, 2) + 16384) >>
                              15);
    test_input input;
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    const stereo_result *expected = process(processor, grey_pair(&input, &grey));
    assert_in_range(percent_at(expected, DISPARITY), 90, 100);
    assert_ptr_equal(expected->grey[0]->pixels, grey.at[0]);
    for (stereo_layout layout = STEREO_LAYOUT_RGB; layout <= STEREO_LAYOUT_BGRA; layout++) {
        const storage kinds[] = {{layout, STEREO_SAMPLE_UINT8, 1},
                                 {layout, STEREO_SAMPLE_UINT16, 257},
                                 {layout, STEREO_SAMPLE_FLOAT, 1},
                                 {layout, STEREO_SAMPLE_FLOAT, 1 / 255.0}};
        for (int i = 0; i < 8; i++) {
            const stereo_image right = store_view(1, kinds[i < 4 ? i : 0]);
            const stereo_result *found =
                process(processor, pair_of(&input, store_view(0, kinds[i % 4]), right));
            expect_same_result(found, expected);
            assert_int_equal(found->input_bits, 8);
            stereo_result_release(found);
        }
    }
    stereo_processor_destroy(processor);
}

static void floats_match_on_any_scale_and_with_missing_data(void **state) {
    (void)state;
    static const float scales[][2] = {{1e-7f, 0}, {0.01f, 293}, {1, -128}, {1e9f, 0}, {16, 0}};
    static float pixels[2][PIXELS];
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    for (size_t s = 0; s < sizeof scales / sizeof *scales; s++) {
        for (int view = 0; view < 2; view++)
            for (int i = 0; i < PIXELS; i++) {
                const float value = colour_at(view, i % WIDTH, i / WIDTH, 0);
                pixels[view][i] =
                    i < 8 * WIDTH ? (i % 2 ? NAN : -3e38f) : value * scales[s][0] + scales[s][1];
            }
        test_input input;
        pair_of(&input, image_of(pixels[0], STEREO_LAYOUT_GREY, STEREO_SAMPLE_FLOAT),
                image_of(pixels[1], STEREO_LAYOUT_GREY, STEREO_SAMPLE_FLOAT));
        assert_in_range(percent_at(process(processor, &input.pair), DISPARITY), 88, 100);
    }
    stereo_processor_destroy(processor);
}

static void a_mosaic_of_one_colour_is_flat_grey_at_every_size(void **state) {
    (void)state;
    static const uint8_t rggb[2][2] = {{200, 100}, {100, 20}};
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    for (int side = 2; side < 6; side++) {
        uint8_t mosaic[25];
        for (int i = 0; i < side * side; i++)
            mosaic[i] = rggb[i / side % 2][i % side % 2];
        stereo_image image = image_of(mosaic, STEREO_LAYOUT_BAYER_RGGB, STEREO_SAMPLE_UINT8);
        image.width = image.height = side;
        test_input input;
        const uint8_t *grey = process(processor, pair_of(&input, image, image))->grey[0]->pixels;
        for (int i = 0; i < side * side; i++)
            assert_int_equal(grey[i], (200 + 2 * 100 + 20) / 4);
    }
    stereo_processor_destroy(processor);
}

static void a_12_bit_mosaic_matches_at_an_odd_disparity(void **state) {
    (void)state;
    static const int gains[2][2] = {{8, 16}, {3, 8}};
    static deep_views mosaic;
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                mosaic.at[view][y][x] = (uint16_t)(colour_at(view, x, y, 0) * gains[y % 2][x % 2]);
    test_input input;
    deep_pair(&input, &mosaic);
    input.images[0].layout = input.images[1].layout = STEREO_LAYOUT_BAYER_GRBG;
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    assert_in_range(percent_at(process(processor, &input.pair), DISPARITY), 90, 100);
    stereo_processor_destroy(processor);
}

static void senseless_images_are_refused(void **state) {
    (void)state;
    static views pixels;
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    const stereo_result *result;
    test_input input;
    grey_pair(&input, &pixels)->right = NULL;
    assert_int_equal(stereo_process(processor, &input.pair, &result, NULL), STEREO_ERROR_ARGUMENT);
    grey_pair(&input, &pixels);
    input.images[0].layout = STEREO_LAYOUT_RGB;
    input.images[0].stride = WIDTH;
    assert_int_equal(stereo_process(processor, &input.pair, &result, NULL), STEREO_ERROR_ARGUMENT);
    grey_pair(&input, &pixels);
    input.images[1].height--;
    assert_int_equal(stereo_process(processor, &input.pair, &result, NULL), STEREO_ERROR_PAIR);
    assert_null(result);
    stereo_processor_destroy(processor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_gives_its_bt601_grey_however_it_is_stored),
        cmocka_unit_test(floats_match_on_any_scale_and_with_missing_data),
        cmocka_unit_test(a_mosaic_of_one_colour_is_flat_grey_at_every_size),
        cmocka_unit_test(a_12_bit_mosaic_matches_at_an_odd_disparity),
        cmocka_unit_test(senseless_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
