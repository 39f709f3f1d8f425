/* The reference's dense stages and confidence keep to their rules. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/dense.h"
#include "reference/reference.h"
#include "support/compare.h"

enum {
    HOLE = STEREO_FIXED_INVALID,
    WIDTH = 23,
    HEIGHT = 17,
    PIXELS = WIDTH * HEIGHT
};

/* Starts a reference whose plan is that one stage, for the test to fill its planes. */
static void open_stage(reference *self, stage_kind kind, extent size, int min_disparity) {
    static const stereo_frame no_frame;
    *self = (reference){.plan = {.views.size = size,
                                 .params = {.min_disparity = min_disparity, .disparities = 12},
                                 .count = 1,
                                 .stages = {{kind, .writes = PLANE_FILLED | PLANE_CONFIDENCE}}}};
    assert_true(reference_create(self));
    reference_begin(self, &no_frame);
}

static void fill_row(int width, int min_disparity, const int16_t *measured, int16_t *filled) {
    reference subject;
    open_stage(&subject, STAGE_FILL, (extent){width, 1}, min_disparity);
    memcpy(subject.measured.disparity, measured, width * sizeof *measured);
    reference_run_stage(&subject, 0);
    memcpy(filled, subject.map, width * sizeof *filled);
    reference_destroy(&subject);
}

static void holes_take_a_line_or_the_farther_end(void **state) {
    (void)state;
    const struct {
        int16_t measured[7], filled[7];
    } rows[] = {
        {{HOLE, HOLE, 5, HOLE, HOLE, 14, HOLE}, {5, 5, 5, 8, 11, 14, 14}},
        {{-3, HOLE, HOLE, -8, 0, 0, 0}, {-3, -4, -6, -8, 0, 0, 0}},
        /* The steepest line, and the least step. */
        {{-38, HOLE, HOLE, 0, HOLE, HOLE, -39}, {-38, -25, -12, 0, -39, -39, -39}},
        /* Disparity 4 is out of view at x = 3, and just in view at x = 4. */
        {{0, 0, 0, 0, HOLE, HOLE, 64}, {0, 0, 0, 0, 64, 64, 64}},
        {{0, 0, 0, 0, 0, HOLE, 64}, {0, 0, 0, 0, 0, 0, 64}},
        {{HOLE, HOLE, HOLE, HOLE, HOLE, HOLE, HOLE}, {-32, -32, -32, -32, -32, -32, -32}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        int16_t filled[7];
        fill_row(7, -2, rows[i].measured, filled);
        assert_memory_equal(filled, rows[i].filled, sizeof filled);
    }
}

static void the_longest_hole_does_not_overflow(void **state) {
    (void)state;
    static int16_t measured[STEREO_MAX_SIDE], filled[STEREO_MAX_SIDE];
    const int far = -STEREO_DISPARITY_LIMIT * STEREO_FIXED_SCALE;
    for (int x = 0; x < STEREO_MAX_SIDE; x++)
        measured[x] = HOLE;
    fill_row(STEREO_MAX_SIDE, -STEREO_DISPARITY_LIMIT, measured, filled);
    for (int x = 0; x < STEREO_MAX_SIDE; x++)
        assert_true(filled[x] == far);
}

static int by_value(const void *a, const void *b) {
    return *(const int16_t *)a - *(const int16_t *)b;
}

/* Lists each tap as often as it weighs, and takes the middle of the sorted list. */
static int median_by_repeating(const uint8_t *guide, dense_maps maps, int spacing, int x, int y) {
    int16_t list[9 * MEDIAN_LIKENESS * MEDIAN_MEASURED_FACTOR];
    int count = 0;
    for (int j = y - spacing; j <= y + spacing; j += spacing)
        for (int i = x - spacing; i <= x + spacing; i += spacing) {
            const int tap = clamp_int(j, 0, HEIGHT - 1) * WIDTH + clamp_int(i, 0, WIDTH - 1);
            int repeats = MEDIAN_LIKENESS - abs(guide[tap] - guide[y * WIDTH + x]);
            repeats = max_int(repeats, MEDIAN_LEAST_LIKENESS);
            repeats *= maps.measured[tap] == HOLE ? 1 : MEDIAN_MEASURED_FACTOR;
            while (repeats--)
                list[count++] = maps.current[tap];
        }
    qsort(list, count, sizeof *list, by_value);
    return list[(count - 1) / 2];
}

static void median_equals_brute_force(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int i = 0; i < test_rounds(6); i++) {
        uint8_t guide[PIXELS];
        int16_t passes[4][PIXELS], *current = passes[0];
        reference subject;
        open_stage(&subject, STAGE_MEDIAN, (extent){WIDTH, HEIGHT}, 0);
        int16_t *measured = subject.measured.disparity;
        const int spread = i % 2 ? 2 : INT16_MAX;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            guide[pixel] = (uint8_t)rng_between(&random, 0, i % 2 ? 1 : 60);
            current[pixel] = (int16_t)rng_between(&random, -spread, spread);
            measured[pixel] = rng_between(&random, 0, 2) ? 0 : HOLE;
        }
        for (int pass = 0; pass < 3; pass++)
            for (int pixel = 0; pixel < PIXELS; pixel++)
                passes[pass + 1][pixel] =
                    (int16_t)median_by_repeating(guide, (dense_maps){measured, passes[pass]},
                                                 4 >> pass, pixel % WIDTH, pixel / WIDTH);
        subject.left = (grey_image){guide, WIDTH};
        memcpy(subject.filled, current, sizeof passes[0]);
        reference_run_stage(&subject, 0);
        assert_memory_equal(subject.filled, passes[3], sizeof passes[3]);
        reference_destroy(&subject);
    }
}

/* In the middle of a slanted plane, whose measurement there and result there are as given. */
static int confidence_on_plane(int measured_there, int current_there) {
    const int x = WIDTH / 2, y = HEIGHT / 2;
    reference subject;
    open_stage(&subject, STAGE_CONFIDENCE, (extent){WIDTH, HEIGHT}, 0);
    int16_t *measured = subject.measured.disparity, current[PIXELS] = {0};
    for (int pixel = 0; pixel < PIXELS; pixel++)
        measured[pixel] = (int16_t)(5 * (pixel % WIDTH - x) - 9 * (pixel / WIDTH - y));
    measured[y * WIDTH + x] = (int16_t)measured_there;
    current[y * WIDTH + x] = (int16_t)current_there;
    subject.map = current;
    reference_run_stage(&subject, 0);
    const int confidence = subject.confidence[y * WIDTH + x];
    reference_destroy(&subject);
    return confidence;
}

static void confidence_tells_measured_from_filled(void **state) {
    (void)state;
    assert_int_equal(confidence_on_plane(0, 0), 255);
    assert_int_equal(confidence_on_plane(0, 16), 191);
    assert_int_equal(confidence_on_plane(0, -32), STEREO_CONFIDENCE_MEASURED);
    assert_int_equal(confidence_on_plane(HOLE, 0), 118);
    assert_int_equal(confidence_on_plane(HOLE, 32), 1);
    assert_int_equal(confidence_on_plane(HOLE, HOLE), 0);
}

static uint8_t waves(double x, double y) {
    return (uint8_t)lround(128 + 14 * (sin(0.31 * x + 0.52 * y) + sin(0.83 * x - 0.41 * y) +
                                       sin(0.13 * x + 0.77 * y + sin(0.2 * x))));
}

static void alignment_recovers_a_known_offset(void **state) {
    (void)state;
    enum {
        SIDE = 128,
        DISPARITY = 5
    };
    static uint8_t left[SIDE][SIDE], right[SIDE][SIDE];
    for (int offset = -48; offset <= 48; offset += 12) {
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                left[y][x] = waves(x, y);
                right[y][x] = waves(x + DISPARITY, y - offset / 16.0);
            }
        reference subject;
        open_stage(&subject, STAGE_ALIGN, (extent){SIDE, SIDE}, 0);
        subject.left = (grey_image){*left, SIDE};
        subject.right = (grey_image){*right, SIDE};
        reference_run_stage(&subject, 0);
        for (int y = STEREO_MAX_ROW_OFFSET + 1; y < SIDE - STEREO_MAX_ROW_OFFSET - 1; y++)
            for (int x = 0; x + DISPARITY < SIDE; x++)
                assert_in_range(abs(pixel_at(subject.right, x, y) - left[y][x + DISPARITY]), 0, 4);
        reference_destroy(&subject);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holes_take_a_line_or_the_farther_end),
        cmocka_unit_test(the_longest_hole_does_not_overflow),
        cmocka_unit_test(median_equals_brute_force),
        cmocka_unit_test(confidence_tells_measured_from_filled),
        cmocka_unit_test(alignment_recovers_a_known_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
