/* On emulated small GPUs, with their limits and faults, the map equals the reference's. */
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "faults/emulation.h"

static stereo_params sad(void) {
    return usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
}

static stereo_params sgm(void) {
    return usual_params(STEREO_METHOD_SGM, STEREO_PRESET_DENSE);
}

static stereo_matcher_info expect_right_on(stereo_backend backend, const char *variant,
                                           stereo_params params, int width, int height) {
    const test_pair pair = usual_pair(width, height);
    stereo_config config = emulated_config(backend, pair);
    config.variant = variant;
    const stereo_matcher_info info = expect_right(config, &params, pair);
    free_pair(pair);
    return info;
}

/* `auto` must take the device, and stay with the variant that suits it. */
static stereo_matcher_info expect_auto_uses(const char *key, const char *first_variant) {
    layer.model = layer_model(key);
    const stereo_matcher_info info = expect_right_on(STEREO_BACKEND_AUTO, NULL, sad(), 150, 70);
    assert_string_equal(info.device, layer.model.name);
    assert_string_equal(info.variant, first_variant);
    assert_string_equal(expect_right_on(STEREO_BACKEND_AUTO, NULL, sgm(), 150, 70).variant,
                        first_variant);
    assert_string_equal(last_notice.message, "");
    return info;
}

static void mali_t628(void **state) {
    (void)state;
    assert_in_range(expect_auto_uses("t628", "vector").max_work_group, 1, 64);
    assert_int_equal(
        expect_right_on(STEREO_BACKEND_OPENCL, "portable", sad(), 150, 70).max_work_group, 64);
    assert_int_equal(layer.tally.refusals, 0); /* it reports its true limits */

    stereo_device_info second = {.size = sizeof second};
    assert_int_equal(stereo_device_describe(1, &second, NULL), STEREO_OK);
    assert_true(second.is_default && second.compute_units == 4);
}

static void mali_g610(void **state) {
    (void)state;
    expect_auto_uses("g610", "mali");
}

static void vivante_gc7000l(void **state) {
    (void)state;
    expect_auto_uses("gc7000l", "vector");
    layer.model.launch_group /= 2;
    assert_string_equal(expect_right_on(STEREO_BACKEND_AUTO, NULL, sad(), 150, 70).variant,
                        "vector");
    assert_true(layer.tally.refusals > 0); /* of launches */
    layer.tally.refusals = 0;
    layer.model.launch_group = 0;
    expect_right_on(STEREO_BACKEND_OPENCL, "portable", sad(), 150, 70);
    assert_true(layer.tally.refusals > 0); /* of kernels */
}

static void beignet(void **state) {
    (void)state;
    expect_auto_uses("beignet", "portable");
}

static void groups_of_one(void **state) {
    (void)state;
    layer.model = layer_model("beignet");
    layer.model.kernel_group = layer.model.launch_group = 1;
    layer.model.launch_error = CL_INVALID_WORK_GROUP_SIZE;
    assert_int_equal(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 150, 70).max_work_group,
                     1);
    expect_words(last_notice.message, "variant vector");
    assert_int_equal(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sgm(), 150, 70).max_work_group,
                     1);
}

static void a_wrong_answer_disqualifies_a_variant(void **state) {
    (void)state;
    layer.model = layer_model("beignet");
    layer.model.miscompiled = "speckle_tiled";
    assert_string_equal(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 150, 70).variant,
                        "mali");
    expect_words(last_notice.message, "wrong answer");

    const stereo_params params = sad();
    stereo_config named =
        emulated_config(STEREO_BACKEND_AUTO, (test_pair){.width = 150, .height = 70});
    named.variant = "portable";
    expect_refusal(named, &params, STEREO_ERROR_DEVICE, "wrong answer");
}

static void only_auto_moves_to_the_cpu(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    layer.model.unbuildable = "-D";
    assert_int_equal(expect_right_on(STEREO_BACKEND_AUTO, NULL, sad(), 150, 70).backend,
                     STEREO_BACKEND_CPU);
    expect_words(last_notice.message, "using the CPU");

    const stereo_params params = sad();
    stereo_config config =
        emulated_config(STEREO_BACKEND_OPENCL, (test_pair){.width = 150, .height = 70});
    expect_refusal(config, &params, STEREO_ERROR_DEVICE, "CL_BUILD_PROGRAM_FAILURE (-11); update");
    config.backend = STEREO_BACKEND_AUTO;
    config.device = "mali";
    expect_refusal(config, &params, STEREO_ERROR_DEVICE, "build log:\nerror");
}

/* The known-answer test is too small to meet these failures. */
static void failures_at_the_full_size(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    layer.model.max_items = 6000;
    layer.model.unbuildable = "-DRUNS"; /* the tiled variant, whose shapes take long to compile */
    assert_true(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 100, 400).bands > 1);
    assert_int_equal(expect_right_on(STEREO_BACKEND_AUTO, NULL, sad(), 8000, 5).backend,
                     STEREO_BACKEND_CPU);
    expect_words(last_notice.message, "using the CPU");
}

static void memory_that_is_short(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    layer.model.max_allocation = 100000;
    assert_true(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 150, 400).bands > 1);
    layer.model = layer_model("g610");
    layer.model.global_bytes = layer.model.real_bytes = 400000;
    assert_true(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 150, 400).bands > 1);
    assert_int_equal(layer.tally.refusals, 0);

    layer.model.global_bytes *= 100; /* now the device overstates its memory */
    assert_true(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sad(), 150, 400).bands > 1);
    assert_true(layer.tally.refusals > 0);
    layer.model.real_bytes = 3000000;
    assert_true(expect_right_on(STEREO_BACKEND_OPENCL, NULL, sgm(), 150, 400).device_bytes <=
                3000000);

    layer.model.max_allocation = 1000;
    const stereo_params params = sad();
    expect_refusal(emulated_config(STEREO_BACKEND_OPENCL, (test_pair){.width = 150, .height = 400}),
                   &params, STEREO_ERROR_MEMORY, "too little memory");
}

/* Groups past the first rows take no time, and must not be taken for the kernel's speed. */
static void expect_short_launches(const char *variant, stereo_params params, int group_us) {
    layer.model = layer_model("g610");
    layer.model.units[0] = 1;
    layer.model.kernel_group = 64;
    layer.model.group_us = group_us;
    layer.model.watchdog_ms = 50;
    layer.model.busy_rows = 12;
    layer.tally = (struct layer_tally){0};
    expect_right_on(STEREO_BACKEND_OPENCL, variant, params, 700, 90);
    assert_int_equal(layer.tally.refusals, 0);
    assert_true(layer.tally.cuts_along_x > 0 && layer.tally.cuts_along_y > 0);
}

static void launches_fit_a_watchdog(void **state) {
    (void)state;
    expect_short_launches("vector", sad(), 500);
    expect_short_launches("portable", sad(), 500);
    expect_short_launches("vector", sgm(), 150);
    expect_short_launches("portable", sgm(), 150);
}

/* A matcher on a G610, whose memory is the host's, and the map that it must give. */
typedef struct unified_case {
    stereo_params params;
    test_pair pair;
    int16_t *expected;
    stereo_matcher *matcher;
} unified_case;

static unified_case open_unified_case(stereo_backend backend) {
    layer.model = layer_model("g610");
    unified_case self = {.params = sad(), .pair = usual_pair(150, 70)};
    self.expected = reference_map(&self.params, self.pair);
    self.matcher = create_matcher(emulated_config(backend, self.pair), &self.params, self.pair);
    return self;
}

static void expect_right_frame(const unified_case *self, const stereo_frame *frame) {
    memset(frame->disparity, 0, sizeof *self->expected * self->pair.width * self->pair.height);
    assert_int_equal(stereo_match(self->matcher, frame, NULL), STEREO_OK);
    expect_same_map(frame->disparity, self->expected, &self->params, self->pair);
}

static void close_unified_case(const unified_case *self) {
    stereo_matcher_destroy(self->matcher);
    free(self->expected);
    free_pair(self->pair);
}

static void unified_memory_needs_no_copies(void **state) {
    (void)state;
    const unified_case subject = open_unified_case(STEREO_BACKEND_AUTO);
    const stereo_frame frame = pinned_frame(subject.matcher, subject.pair);
    layer.tally.copied_bytes = 0;
    for (int i = 0; i < 2; i++)
        expect_right_frame(&subject, &frame);
    assert_int_equal(layer.tally.copied_bytes, 0);
    assert_int_equal(layer.live_mappings, 3);
    close_unified_case(&subject);
}

static void deep_images_need_no_copies_either(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    const stereo_params params = sad();
    static const uint16_t image[70][150];
    const test_pair size = {.width = COUNT_OF(image[0]), .height = COUNT_OF(image)};
    stereo_config config = emulated_config(STEREO_BACKEND_AUTO, size);
    config.input_bits = 12;
    stereo_matcher *matcher = create_matcher(config, &params, size);
    stereo_frame frame = {.size = sizeof frame, .left = image, .right = image};
    assert_int_equal(stereo_matcher_buffer(matcher, sizeof image, &frame.disparity, NULL),
                     STEREO_OK);
    layer.tally.copied_bytes = 0;
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
    assert_int_equal(layer.tally.copied_bytes, 0);
    stereo_matcher_destroy(matcher);
}

static void a_host_buffer_too_many_is_plain_memory(void **state) {
    (void)state;
    const unified_case subject = open_unified_case(STEREO_BACKEND_OPENCL);
    const cl_ulong working_bytes = layer.model.real_bytes = layer.buffer_bytes;
    const stereo_frame frame = pinned_frame(subject.matcher, subject.pair);
    assert_int_equal(layer.buffer_bytes, working_bytes);
    expect_right_frame(&subject, &frame);
    close_unified_case(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMULATED_TEST(mali_t628),
        EMULATED_TEST(mali_g610),
        EMULATED_TEST(vivante_gc7000l),
        EMULATED_TEST(beignet),
        EMULATED_TEST(groups_of_one),
        EMULATED_TEST(a_wrong_answer_disqualifies_a_variant),
        EMULATED_TEST(only_auto_moves_to_the_cpu),
        EMULATED_TEST(failures_at_the_full_size),
        EMULATED_TEST(memory_that_is_short),
        EMULATED_TEST(launches_fit_a_watchdog),
        EMULATED_TEST(unified_memory_needs_no_copies),
        EMULATED_TEST(deep_images_need_no_copies_either),
        EMULATED_TEST(a_host_buffer_too_many_is_plain_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
