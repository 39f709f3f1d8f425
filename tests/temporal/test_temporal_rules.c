/* What the temporal stage keeps, and for how long, on maps that are written by hand. */
#include "reference/reference.h"
#include "support/compare.h"

enum {
    SIDE = 17,
    MIDDLE = 8 * SIDE + 8,
    HOLE = STEREO_FIXED_INVALID
};

typedef struct scene {
    reference stages;
    uint8_t image[SIDE * SIDE];
} scene;

static int open_scene(void **state) {
    static scene self;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    params.temporal = 1;
    self = (scene){.stages.plan =
                       plan_make((view_shape){.size = {SIDE, SIDE}}, &(stereo_config){0}, &params)};
    *state = &self;
    return !reference_create(&self.stages);
}

static int close_scene(void **state) {
    reference_destroy(&((scene *)*state)->stages);
    return 0;
}

/* What becomes of the middle pixel in a frame that measures this everywhere. */
static int filtered(scene *self, int measured) {
    const stereo_frame frame = {.left = self->image, .left_stride = SIDE};
    reference_begin(&self->stages, &frame);
    for (int i = 0; i < SIDE * SIDE; i++)
        self->stages.map[i] = (int16_t)measured;
    REFERENCE_TEMPORAL.run(&self->stages, NULL);
    history_advance(&self->stages.history);
    return self->stages.map[MIDDLE];
}

static void a_hole_is_bridged_for_eight_frames(void **state) {
    assert_int_equal(filtered(*state, HOLE), HOLE);
    assert_int_equal(filtered(*state, 80), 80);
    for (int frame = 0; frame < 8; frame++)
        assert_int_equal(filtered(*state, HOLE), 80);
    assert_int_equal(filtered(*state, HOLE), HOLE);
}

static void only_measurements_within_a_pixel_are_averaged(void **state) {
    assert_int_equal(filtered(*state, 80), 80);
    assert_int_equal(filtered(*state, 95), 88);
    assert_int_equal(filtered(*state, 95), 92);
    assert_int_equal(filtered(*state, 95), 94);
    assert_int_equal(filtered(*state, 95), 95);
    assert_int_equal(filtered(*state, 79), 79);
}

static void a_change_nearby_lets_the_new_frame_win(void **state) {
    scene *self = *state;
    const int taps[] = {0, -8 * SIDE - 8, -4 * SIDE + 8, 4 * SIDE - 4, 8 * SIDE};
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        uint8_t *tap = &self->image[MIDDLE + taps[i]];
        assert_int_equal(filtered(self, 80), 80);
        *tap += 16;
        assert_int_equal(filtered(self, HOLE), 80);
        *tap += 17;
        assert_int_equal(filtered(self, 84), 84);
        *tap -= 17;
        assert_int_equal(filtered(self, HOLE), HOLE);
    }
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_hole_is_bridged_for_eight_frames),
        SCENE_TEST(only_measurements_within_a_pixel_are_averaged),
        SCENE_TEST(a_change_nearby_lets_the_new_frame_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
