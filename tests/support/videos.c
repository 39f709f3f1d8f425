#include "support/videos.h"

#include <stdlib.h>

#include "core/integer.h"

/* Noise around the level that counts as a change, and a patch that is far beyond it. */
static void disturb(rng *random, uint8_t *image, size_t stride, int width, int height) {
    const int left = rng_between(random, 0, width), top = rng_between(random, 0, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const int noise = abs(x - left) < width / 5 && abs(y - top) < height / 5 ? 255 : 9;
            uint8_t *pixel = &image[y * stride + x];
            *pixel = (uint8_t)clamp_int(*pixel + rng_between(random, -noise, noise), 0, 255);
        }
}

test_video make_video(rng *random, int width, int height, const stereo_params *params) {
    test_video video = {.pixels = (size_t)width * height};
    const rng scene = *random;
    for (test_pair *pair = video.frames; pair < video.frames + VIDEO_FRAMES; pair++) {
        rng same = scene;
        *pair = make_pair(&same, width, height, SCENERY_SURFACES, params);
        disturb(random, pair->left, pair->left_stride, width, height);
        disturb(random, pair->right, pair->right_stride, width, height);
    }
    return video;
}

void free_video(test_video *video) {
    for (int i = 0; i < VIDEO_FRAMES; i++)
        free_pair(video->frames[i]);
}

stereo_frame video_frame(const test_video *video, int index, int16_t *maps) {
    const test_pair *pair = &video->frames[index];
    return (stereo_frame){.size = sizeof(stereo_frame),
                          .left = pair->left,
                          .right = pair->right,
                          .left_stride = pair->left_stride,
                          .right_stride = pair->right_stride,
                          .disparity = maps + index * video->pixels};
}

int16_t *video_maps(const test_video *video) {
    int16_t *maps = calloc(VIDEO_FRAMES * video->pixels, sizeof *maps);
    if (!maps)
        abort();
    return maps;
}

int16_t *match_video(stereo_config config, const stereo_params *params, const test_video *video) {
    config.output = STEREO_OUTPUT_FIXED16;
    stereo_matcher *matcher = create_matcher(config, params, video->frames[0]);
    int16_t *maps = video_maps(video);
    const int depth = max_int(config.queue_depth, 1);
    stereo_error error;
    for (int i = 0; i < VIDEO_FRAMES + depth; i++) {
        if (i >= depth)
            EXPECT_OK(stereo_wait(matcher, &error), error);
        if (i < VIDEO_FRAMES) {
            const stereo_frame frame = video_frame(video, i, maps);
            EXPECT_OK(stereo_submit(matcher, &frame, &error), error);
        }
    }
    stereo_matcher_destroy(matcher);
    return maps;
}

void expect_reference_video(int16_t *maps, const stereo_rig *rig, const stereo_params *params,
                            const test_video *video) {
    int16_t *expected = match_video(
        (stereo_config){.backend = STEREO_BACKEND_REFERENCE, .rig = rig}, params, video);
    test_pair all = video->frames[0];
    all.height *= VIDEO_FRAMES;
    expect_same_map(maps, expected, params, all);
    free(expected);
    free(maps);
}
