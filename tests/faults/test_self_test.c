/* A matcher runs only the programs and kernels that have passed the self-test. */
#include "emulation.h"
#include "opencl/frames.h"
#include "opencl/self_test.h"

enum {
    WIDTH = 150,
    HEIGHT = 70
};

static const stereo_config CONFIG = {.width = WIDTH, .height = HEIGHT, .queue_depth = 1};

static const variant *open_default(gpu *target) {
    device chosen;
    stereo_error error;
    EXPECT_OK(device_choose(NULL, &chosen, &error), error);
    gpu_open(target, &chosen, NULL);
    return variant_at(&chosen, 0);
}

static void pass_self_test(gpu *target, const variant *kernels, stereo_params params) {
    stereo_error error;
    EXPECT_OK(self_test(target, kernels, &CONFIG, &params, &error), error);
    gpu_clear(target);
}

/* Whether a full-size matcher can be made now. Either way, nothing may be compiled for it. */
static bool is_allowed(gpu *target, const variant *kernels, stereo_params params) {
    layer.tally = (struct layer_tally){0};
    backend *made = NULL;
    stereo_error error;
    const stereo_status status = frames_create(target, kernels, &CONFIG, &params, &made, &error);
    gpu_clear(target);
    if (status)
        expect_words(error.message, "the self-test did not cover");
    else
        made->destroy(made);
    assert_int_equal(layer.tally.source_programs + layer.tally.binary_programs, 0);
    return !status;
}

static void only_the_latest_test_counts(void **state) {
    (void)state;
    const stereo_params raw = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW);
    const stereo_params standard = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
    stereo_params more_kernels = raw; /* from the same programs */
    more_kernels.speckle_size = standard.speckle_size;
    gpu target;
    const variant *kernels = open_default(&target);

    pass_self_test(&target, kernels, raw);
    assert_true(is_allowed(&target, kernels, raw));
    assert_false(is_allowed(&target, kernels, standard));
    assert_false(is_allowed(&target, kernels, more_kernels));

    pass_self_test(&target, kernels, standard);
    assert_true(is_allowed(&target, kernels, standard));
    assert_false(is_allowed(&target, kernels, raw));
    gpu_close(&target);
}

int main(void) {
    const struct CMUnitTest tests[] = {EMULATED_TEST(only_the_latest_test_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
