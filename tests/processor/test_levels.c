/* How samples of more than 8 bits become the grey levels that are matched. */
#include "core/integer.h"
#include "processor/scenes.h"

static views picture;
static deep_views deep;

/* Expects `deep` to give what `picture` does. */
static void expect_as_with_8_bits(stereo_processor_options options, int bits) {
    test_input input;
    stereo_processor *processor = usual_processor(options);
    const stereo_result *expected = process(processor, grey_pair(&input, &picture));
    const stereo_result *found = process(processor, deep_pair(&input, &deep));
    expect_same_result(found, expected);
    assert_int_equal(found->input_bits, bits);
    assert_int_equal(found->input_low, 0);
    assert_int_equal(found->input_high, (1 << bits) - 1);
    stereo_processor_destroy(processor);
}

static void ordinary_pictures_match_by_their_top_bits(void **state) {
    (void)state;
    render_wall(&picture, DISPARITY, 0);
    for (int bits = 8; bits <= 16; bits++) {
        deepen(&picture, 1 << (bits - 8), (1 << (bits - 8)) / 3, &deep);
        expect_as_with_8_bits((stereo_processor_options){0}, bits);
    }
}

static void a_view_in_the_low_bits_matches_one_in_the_high_bits(void **state) {
    (void)state;
    render_wall(&picture, DISPARITY, 0);
    for (int view = 0; view < 2; view++) {
        deepen(&picture, 16, 5, &deep);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                deep.at[view][y][x] <<= 4;
        expect_as_with_8_bits((stereo_processor_options){0}, 16);
    }
}

static void glare_in_one_view_of_a_dark_pair_is_no_other_alignment(void **state) {
    (void)state;
    for (int radius = 60; radius <= 240; radius += 90) {
        render_wall(&picture, DISPARITY, 0);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const int distance = (x - 200) * (x - 200) + (y - 80) * (y - 80);
                const int glare = max_int(400 - 400 * distance / (radius * radius), 0);
                picture.at[0][y][x] = (uint8_t)min_int(picture.at[0][y][x] / 8 + glare, 255);
                picture.at[1][y][x] /= 8;
            }
        deepen(&picture, 16, 7, &deep);
        expect_as_with_8_bits((stereo_processor_options){0}, 12);
    }
}

static void add_border(int width, int value) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (min_int(min_int(x, WIDTH - 1 - x), min_int(y, HEIGHT - 1 - y)) < width)
                for (int view = 0; view < 2; view++) {
                    deep.at[view][y][x] = (uint16_t)value;
                    picture.at[view][y][x] = (uint8_t)value;
                }
}

static void a_white_border_does_not_set_the_bit_depth(void **state) {
    (void)state;
    render_wall(&picture, DISPARITY, 0);
    deepen(&picture, 4, 1, &deep);
    add_border(12, UINT16_MAX);
    expect_as_with_8_bits((stereo_processor_options){0}, 10);
}

static void rows_of_metadata_do_not_set_the_bit_depth(void **state) {
    (void)state;
    rng random = rng_for(0);
    for (int y = 0; y < HEIGHT; y += HEIGHT - 1) {
        render_wall(&picture, DISPARITY, 0);
        deepen(&picture, 4, 1, &deep);
        for (int view = 0; view < 2; view++)
            for (int x = 0; x < WIDTH; x++) {
                deep.at[view][y][x] = (uint16_t)rng_between(&random, 0, UINT16_MAX);
                picture.at[view][y][x] = (uint8_t)min_int(deep.at[view][y][x] / 4, 255);
            }
        expect_as_with_8_bits((stereo_processor_options){0}, 10);
    }
}

static void data_on_an_offset_gets_one_stretch_for_both_views(void **state) {
    (void)state;
    static const struct {
        int gain, offset, border, stated_bits;
    } cases[] = {{1, 22000, 0, 0},
                 {1, 29300, UINT16_MAX, 16},
                 {1, 32700, 0, 0},
                 {8, 60000, 0, 0},
                 {1, 3000, 0, 12}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int gain = cases[i].gain, offset = cases[i].offset;
        render_wall(&picture, DISPARITY, 0);
        deepen(&picture, gain, offset, &deep);
        add_border(6, cases[i].border);
        test_input input;
        stereo_processor *processor =
            usual_processor((stereo_processor_options){.stated_bits = cases[i].stated_bits});
        const stereo_result *result = process(processor, deep_pair(&input, &deep));
        assert_in_range(percent_at(result, DISPARITY), 80, 100);
        assert_in_range(result->input_low, offset - 40 * gain, offset + 40 * gain);
        assert_in_range(result->input_high, offset + 215 * gain, offset + 295 * gain);
        const uint8_t *left = result->grey[0]->pixels, *right = result->grey[1]->pixels;
        assert_memory_equal(left + 50 * WIDTH + 50 + DISPARITY, right + 50 * WIDTH + 50, 200);
        stereo_processor_destroy(processor);
    }
}

static void a_hot_object_does_not_flatten_a_thermal_scene(void **state) {
    (void)state;
    render_wall(&picture, DISPARITY, 0);
    deepen(&picture, 1, 22000, &deep);
    for (int y = 50; y < 90; y++)
        for (int x = 100; x < 140; x++)
            deep.at[0][y][x] = deep.at[1][y][x - DISPARITY] = (uint16_t)(50000 + x);
    test_input input;
    stereo_processor *processor = usual_processor((stereo_processor_options){0});
    const stereo_result *result = process(processor, deep_pair(&input, &deep));
    assert_in_range(result->input_high, 22200, 22500);
    assert_in_range(percent_at(result, DISPARITY), 88, 100);
    stereo_processor_destroy(processor);
}

static void given_bits_are_exactly_the_top_bits(void **state) {
    (void)state;
    for (int bits = 8; bits <= 16; bits += 4) {
        render_wall(&picture, DISPARITY, 0);
        deepen(&picture, 1, bits == 16 ? 22000 : 100, &deep);
        for (int view = 0; view < 2; view++)
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++)
                    picture.at[view][y][x] =
                        (uint8_t)min_int(deep.at[view][y][x] >> (bits - 8), 255);
        const stereo_config config = {.input_bits = bits};
        expect_as_with_8_bits((stereo_processor_options){.config = &config}, bits);
    }
}

static void stated_bits_are_trusted_unless_they_are_16(void **state) {
    (void)state;
    render_wall(&picture, DISPARITY, 0);
    deepen(&picture, 4, 0, &deep);
    expect_as_with_8_bits((stereo_processor_options){.stated_bits = 16}, 10);
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                picture.at[view][y][x] /= 4;
    expect_as_with_8_bits((stereo_processor_options){.stated_bits = 12}, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_pictures_match_by_their_top_bits),
        cmocka_unit_test(a_view_in_the_low_bits_matches_one_in_the_high_bits),
        cmocka_unit_test(glare_in_one_view_of_a_dark_pair_is_no_other_alignment),
        cmocka_unit_test(a_white_border_does_not_set_the_bit_depth),
        cmocka_unit_test(rows_of_metadata_do_not_set_the_bit_depth),
        cmocka_unit_test(data_on_an_offset_gets_one_stretch_for_both_views),
        cmocka_unit_test(a_hot_object_does_not_flatten_a_thermal_scene),
        cmocka_unit_test(given_bits_are_exactly_the_top_bits),
        cmocka_unit_test(stated_bits_are_trusted_unless_they_are_16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
