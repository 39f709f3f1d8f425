/* A video gives the reference's bytes on every back end, in bands, through a queue, and whatever
 * was cancelled or forgotten on the way. */
#include <stdlib.h>

#include "cpu/kernels.h"
#include "support/rigs.h"
#include "support/videos.h"

static const stereo_backend BACK_ENDS[] = {STEREO_BACKEND_REFERENCE, STEREO_BACKEND_CPU,
                                           STEREO_BACKEND_OPENCL};

static stereo_params temporal_params(void) {
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 16);
    params.speckle_size = 5; /* for short bands */
    params.temporal = 1;
    return params;
}

static stereo_matcher_info info_for(stereo_config config, const stereo_params *params,
                                    test_pair pair) {
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher *matcher = create_matcher(config, params, pair);
    stereo_matcher_describe(matcher, &info);
    stereo_matcher_destroy(matcher);
    return info;
}

/* A discrete GPU saves memory in other ways first. */
static stereo_config in_bands(stereo_config config, const stereo_params *params, test_pair pair) {
    const stereo_matcher_info whole = info_for(config, params, pair);
    config.memory_limit = whole.host_bytes + whole.device_bytes;
    do
        config.memory_limit = config.memory_limit * 19 / 20;
    while (info_for(config, params, pair).bands < 2);
    return config;
}

static void each_instruction_set_at_any_size(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int round = 0; round < test_rounds(12); round++) {
        stereo_params params = random_params(&random, 12);
        params.temporal = 1;
        test_video video =
            make_video(&random, rng_between(&random, 1, 160), rng_between(&random, 1, 24), &params);
        for (int rank = 0; cpu_kernels_at(rank); rank++) {
            const stereo_config config = {.backend = STEREO_BACKEND_CPU,
                                          .variant = cpu_kernels_at(rank)->name};
            expect_reference_video(match_video(config, &params, &video), NULL, &params, &video);
        }
        free_video(&video);
    }
}

static void queues_bands_and_rigs(void **state) {
    (void)state;
    rng random = rng_for(2);
    const stereo_params params = temporal_params();
    test_video video = make_video(&random, 170, 200, &params);
    stereo_rig *rig = random_rig(&random, 170, 200);
    for (int i = 0; i < 4; i++) {
        const stereo_config whole = {.backend = BACK_ENDS[1 + i % 2],
                                     .queue_depth = i / 2 ? 1 : 3,
                                     .rig = i / 2 ? rig : NULL};
        expect_reference_video(match_video(whole, &params, &video), whole.rig, &params, &video);
        const stereo_config cut = in_bands(whole, &params, video.frames[0]);
        expect_reference_video(match_video(cut, &params, &video), whole.rig, &params, &video);
    }
    stereo_rig_destroy(rig);
    free_video(&video);
}

static int cancel_after(void *limit, double done) {
    return done >= *(double *)limit;
}

/* Matches the last frame first and forgets it. Before each frame, it has another one cancelled. */
static int16_t *match_with_upsets(stereo_config config, const stereo_params *params,
                                  const test_video *video) {
    stereo_matcher *matcher = create_matcher(config, params, video->frames[0]);
    int16_t *maps = video_maps(video), *spare = video_maps(video);
    const stereo_frame last = video_frame(video, VIDEO_FRAMES - 1, spare);
    double *limit = config.user;
    *limit = 2;
    assert_int_equal(stereo_match(matcher, &last, NULL), STEREO_OK);
    assert_int_equal(stereo_matcher_reset(matcher, NULL), STEREO_OK);
    for (int i = 0; i < VIDEO_FRAMES; i++) {
        const stereo_frame frame = video_frame(video, i, maps);
        /* OpenCL reports on so quick a frame only between bands. */
        *limit = config.memory_limit ? 0.4 : 1;
        if (config.memory_limit || config.backend != STEREO_BACKEND_OPENCL)
            assert_int_equal(stereo_match(matcher, &last, NULL), STEREO_ERROR_CANCELLED);
        *limit = 2;
        assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
    }
    stereo_matcher_destroy(matcher);
    free(spare);
    return maps;
}

static void resets_and_cancelled_frames_leave_no_trace(void **state) {
    (void)state;
    rng random = rng_for(3);
    const stereo_params params = temporal_params();
    test_video video = make_video(&random, 70, 200, &params);
    for (size_t i = 0; i < COUNT_OF(BACK_ENDS); i++) {
        const stereo_config whole = {.backend = BACK_ENDS[i],
                                     .output = STEREO_OUTPUT_FIXED16,
                                     .progress = cancel_after,
                                     .user = &(double){0}};
        expect_reference_video(match_with_upsets(whole, &params, &video), NULL, &params, &video);
        const stereo_config cut = in_bands(whole, &params, video.frames[0]);
        expect_reference_video(match_with_upsets(cut, &params, &video), NULL, &params, &video);
    }
    free_video(&video);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_set_at_any_size),
        cmocka_unit_test(queues_bands_and_rigs),
        cmocka_unit_test(resets_and_cancelled_frames_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
