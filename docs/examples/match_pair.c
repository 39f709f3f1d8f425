/* Matches a pair in host memory.
 * cc match_pair.c $(pkg-config --cflags --libs stereo) */
#include <stdio.h>
#include <stdlib.h>

#include <stereo/stereo.h>

enum {
    WIDTH = 320,
    HEIGHT = 240,
    SHIFT = 12
};

/* Both views look at one wall of noise, the right one from SHIFT pixels further along. */
static uint8_t wall[HEIGHT][WIDTH + SHIFT];
static float disparity[HEIGHT][WIDTH];

int main(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH + SHIFT; x++)
            wall[y][x] = (uint8_t)rand();

    stereo_error error;
    stereo_params params = {.size = sizeof params};
    stereo_config config = {.size = sizeof config, .width = WIDTH, .height = HEIGHT};
    stereo_frame frame = {.size = sizeof frame,
                          .left = &wall[0][0],
                          .right = &wall[0][SHIFT],
                          .left_stride = sizeof wall[0],
                          .right_stride = sizeof wall[0],
                          .disparity = disparity};
    stereo_matcher *matcher = NULL;
    int failed = stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, &error) ||
                 stereo_estimate_range(&config, &frame, &params, &error) ||
                 stereo_matcher_create(&config, &params, &matcher, &error) ||
                 stereo_match(matcher, &frame, &error);
    stereo_matcher_destroy(matcher);

    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("disparity at the centre: %.0f\n", disparity[HEIGHT / 2][WIDTH / 2]);
    return failed;
}
