/* The range estimator, on random-dot scenes whose disparities are known. */
#include "features/range.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* A wall, and a square of side `object_side` in the middle of the left view. */
typedef struct scene {
    int width, height;
    int wall, object, object_side;
    int padding;      /* bytes after each row */
    int right_dimmed; /* halves the right view's contrast */
    int blank;
} scene;

typedef struct range {
    int first, last;
} range;

static uint8_t dot(int x, int y, uint32_t surface) {
    uint32_t hash = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U + surface * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 13) * 0x297A2D39U;
    return (uint8_t)(hash >> 24);
}

/* `view` is 0 for the left image and 1 for the right. */
static uint8_t look(const scene *world, int x, int y, int view) {
    const int object_x = x + view * world->object;
    const int hit = 2 * abs(object_x - world->width / 2) < world->object_side &&
                    2 * abs(y - world->height / 2) < world->object_side;
    const uint8_t value = hit ? dot(object_x, y, 1) : dot(x + view * world->wall, y, 2);
    if (world->blank)
        return 77;
    return view && world->right_dimmed ? value / 2 + 20 : value;
}

/* The last row has no padding, so that the sanitizers see any read past it. */
static uint8_t *render(const scene *world, int view, size_t stride) {
    uint8_t *image = calloc(stride * (size_t)(world->height - 1) + (size_t)world->width, 1);
    assert_non_null(image);
    for (int y = 0; image && y < world->height; y++)
        for (int x = 0; x < world->width; x++)
            image[(size_t)y * stride + (size_t)x] = look(world, x, y, view);
    return image;
}

/* Also checks what holds for every estimate. */
static range estimate(scene world) {
    const size_t left_stride = (size_t)world.width + (size_t)world.padding;
    const size_t right_stride = left_stride + (size_t)world.padding;
    uint8_t *left = render(&world, 0, left_stride), *right = render(&world, 1, right_stride);
    int first = 9999, count = 0;
    const grey_pair pair = {left, right, left_stride, right_stride, world.width, world.height};
    const stereo_status status = estimate_range(&pair, &first, &count, NULL);
    free(left);
    free(right);
    assert_int_equal(status, STEREO_OK);
    assert_in_range(count, 16, STEREO_MAX_DISPARITIES);
    assert_int_equal(count % 16, 0);
    assert_true(first >= -STEREO_DISPARITY_LIMIT && first + count - 1 <= STEREO_DISPARITY_LIMIT);
    return (range){first, first + count - 1};
}

static void assert_covers(range found, int low, int high) {
    if (found.first > low || found.last < high)
        fail_msg("%d to %d does not cover %d to %d", found.first, found.last, low, high);
}

static const int widths[] = {200, 640, 1242, 3840};
enum {
    WIDTHS = sizeof widths / sizeof *widths
};

static void positive_shifts_get_a_snug_range_from_zero(void **state) {
    (void)state;
    for (int i = 0; i < WIDTHS; i++)
        for (int shift = 0; shift < widths[i] / 3; shift = 3 * shift + 2) {
            const range found = estimate((scene){.width = widths[i], .height = 120, .wall = shift});
            assert_int_equal(found.first, 0);
            assert_in_range(found.last, shift, shift * 5 / 4 + widths[i] / 32 + 16);
        }
}

static void negative_shifts_are_covered_even_below_one_coarse_pixel(void **state) {
    (void)state;
    for (int i = 0; i < WIDTHS; i++)
        for (int shift = -1; shift > -widths[i] / 3; shift = 4 * shift - 1)
            assert_covers(estimate((scene){.width = widths[i], .height = 120, .wall = shift}),
                          shift, shift);
}

static void a_negative_range_need_not_include_zero(void **state) {
    (void)state;
    const range found = estimate(
        (scene){.width = 640, .height = 300, .wall = -105, .object = -93, .object_side = 150});
    assert_covers(found, -105, -93);
    assert_in_range(found.last - found.first + 1, 16, 48);
}

static void toed_in_cameras_get_both_signs(void **state) {
    (void)state;
    const scene world = {
        .width = 640, .height = 300, .wall = -20, .object = 30, .object_side = 150};
    assert_covers(estimate(world), -20, 30);
}

/* Under 0.4% of the image. Dots at a disparity between two coarse steps are the hardest case. */
static void a_small_near_object_is_not_cut_off(void **state) {
    (void)state;
    for (int near = 100; near < 104; near++) {
        const range found = estimate(
            (scene){.width = 1242, .height = 375, .wall = 10, .object = near, .object_side = 40});
        assert_int_equal(found.first, 0);
        assert_in_range(found.last, near, 160);
    }
}

static void a_speck_behind_zero_is_not_clear_evidence(void **state) {
    (void)state;
    const scene world = {.width = 640, .height = 400, .wall = 20, .object = -30, .object_side = 30};
    assert_int_equal(estimate(world).first, 0);
}

static void strides_and_exposure_do_not_matter(void **state) {
    (void)state;
    const scene plain = {.width = 701, .height = 203, .wall = 93};
    scene varied = plain;
    varied.padding = 13;
    varied.right_dimmed = 1;
    const range expected = estimate(plain), found = estimate(varied);
    assert_int_equal(found.first, expected.first);
    assert_int_equal(found.last, expected.last);
}

static void blank_images_get_a_default_that_suits_their_width(void **state) {
    (void)state;
    static const int expected[][2] = {{1, 16}, {40, 48}, {320, 64}, {1920, 240}, {65535, 2048}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const range found = estimate((scene){.width = expected[i][0], .height = 20, .blank = 1});
        assert_int_equal(found.first, 0);
        assert_int_equal(found.last + 1, expected[i][1]);
    }
}

static void wide_ranges_stay_within_the_limits(void **state) {
    (void)state;
    assert_covers(estimate((scene){.width = 8000, .height = 64, .wall = 2000}), 0, 2000);
    assert_covers(estimate((scene){.width = 8000, .height = 64, .wall = -2000}), -2000, -2000);
    const scene both = {
        .width = 6400, .height = 400, .wall = -900, .object = 1000, .object_side = 900};
    assert_covers(estimate(both), -900, 1000);
}

static void every_shape_works(void **state) {
    (void)state;
    static const int sides[] = {1, 2, 6, 7, 8, 15, 33, 320, 321, 401};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        for (size_t j = 0; j < sizeof sides / sizeof *sides; j++)
            estimate((scene){.width = sides[i], .height = sides[j], .wall = (int)j % 3 - 1});
    estimate((scene){.width = STEREO_MAX_SIDE, .height = 9, .wall = -3});
    estimate((scene){.width = 9, .height = STEREO_MAX_SIDE, .wall = 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positive_shifts_get_a_snug_range_from_zero),
        cmocka_unit_test(negative_shifts_are_covered_even_below_one_coarse_pixel),
        cmocka_unit_test(a_negative_range_need_not_include_zero),
        cmocka_unit_test(toed_in_cameras_get_both_signs),
        cmocka_unit_test(a_small_near_object_is_not_cut_off),
        cmocka_unit_test(a_speck_behind_zero_is_not_clear_evidence),
        cmocka_unit_test(strides_and_exposure_do_not_matter),
        cmocka_unit_test(blank_images_get_a_default_that_suits_their_width),
        cmocka_unit_test(wide_ranges_stay_within_the_limits),
        cmocka_unit_test(every_shape_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
