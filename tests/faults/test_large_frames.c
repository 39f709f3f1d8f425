/* Frames whose costs are more than a small device holds. */
#include "faults/emulation.h"

static void sgm_at_720p_fits_the_gc7000l(void **state) {
    (void)state;
    layer.model = layer_model("gc7000l");
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 128);
    const test_pair pair = usual_pair(1280, 720);
    const stereo_matcher_info info =
        expect_right(emulated_config(STEREO_BACKEND_OPENCL, pair), &params, pair);
    assert_string_equal(info.variant, "vector");
    assert_in_range(layer.tally.peak_buffer_bytes, info.device_bytes, layer.model.global_bytes);
    print_message("a peak of %d MiB on the device\n", (int)(layer.tally.peak_buffer_bytes >> 20));
    free_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {EMULATED_TEST(sgm_at_720p_fits_the_gc7000l)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
