/* The history of `temporal` stays on a device, and outlives its failures. */
#include "faults/emulation.h"
#include "support/videos.h"

static stereo_params temporal_params(void) {
    stereo_params params = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
    params.temporal = 1;
    return params;
}

/* From frame `failing` on, every launch fails. */
static stereo_matcher_info expect_right_video(int width, int height, int failing) {
    rng random = rng_for(1);
    const stereo_params params = temporal_params();
    test_video video = make_video(&random, width, height, &params);
    int16_t *maps = video_maps(&video);
    stereo_matcher *matcher = create_matcher(emulated_config(STEREO_BACKEND_AUTO, video.frames[0]),
                                             &params, video.frames[0]);
    layer.tally.copied_bytes = 0;
    for (int i = 0; i < VIDEO_FRAMES; i++) {
        if (i == failing)
            layer.model.max_items = 1;
        const stereo_frame frame = video_frame(&video, i, maps);
        assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
    }
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    stereo_matcher_destroy(matcher);
    expect_reference_video(maps, NULL, &params, &video);
    free_video(&video);
    return info;
}

static void only_images_and_maps_are_copied(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    layer.model.discrete = true;
    assert_int_equal(expect_right_video(100, 40, -1).backend, STEREO_BACKEND_OPENCL);
    assert_int_equal(layer.tally.copied_bytes, VIDEO_FRAMES * 100 * 40 * 4);
}

static void the_cpu_takes_it_over(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    assert_int_equal(expect_right_video(100, 40, 5).backend, STEREO_BACKEND_CPU);
}

static void a_first_frame_that_is_tried_again_counts_once(void **state) {
    (void)state;
    layer.model = layer_model("g610");
    layer.model.max_items = 6000;       /* which the self-test stays under */
    layer.model.unbuildable = "-DRUNS"; /* the tiled variant, whose shapes take long to compile */
    assert_true(expect_right_video(100, 400, -1).bands > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMULATED_TEST(only_images_and_maps_are_copied),
        EMULATED_TEST(the_cpu_takes_it_over),
        EMULATED_TEST(a_first_frame_that_is_tried_again_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
