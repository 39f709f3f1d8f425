/* Random videos, for what a matcher keeps between frames. Includes cmocka. */
#ifndef STEREO_TESTS_VIDEOS_H
#define STEREO_TESTS_VIDEOS_H

#include "support/compare.h"

enum {
    VIDEO_FRAMES = 12
};

typedef struct test_video {
    test_pair frames[VIDEO_FRAMES];
    size_t pixels; /* of a frame */
} test_video;

/* A still scene with fresh noise in each frame, and a patch of each view that changes. */
test_video make_video(rng *random, int width, int height, const stereo_params *params);

void free_video(test_video *video);

/* Frame `index`, with its place among the packed fixed-point maps of the whole video. */
stereo_frame video_frame(const test_video *video, int index, int16_t *maps);

/* Room for those maps, to be freed. */
int16_t *video_maps(const test_video *video);

/* The same, filled by a new matcher whose queue is kept full. */
int16_t *match_video(stereo_config config, const stereo_params *params, const test_video *video);

/* Compares the maps with the reference's for the same rig, and frees them. */
void expect_reference_video(int16_t *maps, const stereo_rig *rig, const stereo_params *params,
                            const test_video *video);

#endif
