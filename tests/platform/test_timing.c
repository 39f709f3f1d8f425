/* stereo_matcher_time: what it runs, reports and refuses. No test depends on a duration. */
#include <stdlib.h>

#include <stereo/timing.h>

#include "support/compare.h"

enum {
    WIDTH = 60,
    HEIGHT = 20,
    ROW = WIDTH + 3, /* samples in a row of the expected planes */
    X = 41,
    Y = 7
};

typedef struct fixture {
    test_pair pair;
    stereo_matcher *matcher;
    union {
        float floats[HEIGHT][ROW];
        int16_t fixed[HEIGHT][ROW];
    } map;
    uint8_t confidence[HEIGHT][ROW];
    stereo_frame frame;
    stereo_difference difference;
} fixture;

/* The frame gets the reference's result. */
static void set_up(fixture *self, stereo_config config) {
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    rng random = rng_for(1);
    const test_pair pair = make_pair(&random, WIDTH, HEIGHT, SCENERY_SURFACES, &params);
    *self = (fixture){.pair = pair, .difference = {.size = sizeof self->difference}};
    self->frame = (stereo_frame){.size = sizeof self->frame,
                                 .left = pair.left,
                                 .right = pair.right,
                                 .left_stride = pair.left_stride,
                                 .right_stride = pair.right_stride,
                                 .disparity = &self->map,
                                 .disparity_stride = config.output == STEREO_OUTPUT_FLOAT
                                                         ? sizeof self->map.floats[0]
                                                         : sizeof self->map.fixed[0],
                                 .confidence = config.confidence ? self->confidence[0] : NULL,
                                 .confidence_stride = ROW};
    self->matcher = create_matcher(config, &params, pair);
    config.backend = STEREO_BACKEND_REFERENCE;
    stereo_matcher *reference = create_matcher(config, &params, pair);
    assert_int_equal(stereo_match(reference, &self->frame, NULL), STEREO_OK);
    stereo_matcher_destroy(reference);
}

static void tear_down(fixture *self) {
    stereo_matcher_destroy(self->matcher);
    free_pair(self->pair);
}

static stereo_status time_runs(fixture *self, int resident, int runs) {
    stereo_timing timing = {.size = sizeof timing, .resident = resident, .wanted_runs = runs};
    const stereo_status status =
        stereo_matcher_time(self->matcher, &self->frame, &timing, &self->difference, NULL);
    if (status)
        return status;
    assert_in_range(timing.runs, runs ? runs : 1, runs ? runs : 2000);
    assert_true(timing.fastest_ms <= timing.lower_quartile_ms &&
                timing.lower_quartile_ms <= timing.median_ms &&
                timing.median_ms <= timing.upper_quartile_ms &&
                timing.upper_quartile_ms <= timing.slowest_ms);
    return STEREO_OK;
}

static void expect_differences(fixture *self, int resident, size_t pixels) {
    assert_int_equal(time_runs(self, resident, 4), STEREO_OK);
    assert_int_equal(self->difference.pixels, pixels);
    if (pixels)
        assert_true(self->difference.x == X && self->difference.y == Y);
}

static void the_timed_map_is_compared(void **state) {
    (void)state;
    fixture self;
    set_up(&self, (stereo_config){.backend = STEREO_BACKEND_CPU, .output = STEREO_OUTPUT_FIXED16});
    assert_int_equal(time_runs(&self, 0, 0), STEREO_OK);
    assert_int_equal(self.difference.pixels, 0);
    self.map.fixed[Y][X] += STEREO_FIXED_SCALE;
    expect_differences(&self, 1, 1); /* a CPU has no device buffers, and is timed all the same */
    assert_true(self.difference.expected == self.difference.found + 1);
    tear_down(&self);
}

static void floats_and_confidence_are_compared_on_both_paths(void **state) {
    (void)state;
    for (int resident = 0; resident <= 1; resident++) {
        fixture self;
        set_up(&self, (stereo_config){.backend = STEREO_BACKEND_OPENCL, .confidence = 1});
        expect_differences(&self, resident, 0);
        self.confidence[Y][X] ^= 1;
        self.map.floats[Y + 1][0] = -100;
        expect_differences(&self, resident, 2);
        tear_down(&self);
    }
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    fixture self;
    set_up(&self, (stereo_config){.backend = STEREO_BACKEND_CPU});
    assert_int_equal(time_runs(&self, 0, -1), STEREO_ERROR_ARGUMENT);
    assert_int_equal(time_runs(&self, 0, 1000001), STEREO_ERROR_ARGUMENT);
    assert_int_equal(time_runs(&self, 2, 1), STEREO_ERROR_ARGUMENT);
    assert_int_equal(stereo_submit(self.matcher, &self.frame, NULL), STEREO_OK);
    assert_int_equal(time_runs(&self, 0, 1), STEREO_ERROR_QUEUE);
    self.difference.size = 0;
    assert_int_equal(time_runs(&self, 0, 1), STEREO_ERROR_ARGUMENT);
    tear_down(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timed_map_is_compared),
        cmocka_unit_test(floats_and_confidence_are_compared_on_both_paths),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
