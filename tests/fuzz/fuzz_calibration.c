/* The input is a calibration file for 64x48 images, or two texts with a form feed between them.
 * What is read goes on into a rig, and the rig to work. */
#include <math.h>
#include <string.h>

#include <stereo/io.h>

#include "fuzz.h"

enum {
    WIDTH = 64,
    HEIGHT = 48
};

static void use_rig(const stereo_rig *rig) {
    static const uint8_t raw[WIDTH * HEIGHT];
    static const int16_t map[WIDTH * HEIGHT] = {1};
    static uint8_t rectified[WIDTH * HEIGHT];
    static float points[WIDTH * HEIGHT][3];
    REQUIRE(!stereo_rectify(rig, 1, 1, raw, 0, rectified, 0, NULL));
    REQUIRE(!stereo_reproject(rig, STEREO_OUTPUT_FIXED16, map, 0, NULL, *points, NULL));
    REQUIRE(points[0][2] >= 0 && isfinite(points[0][0]) == isfinite(points[0][2]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *cut = memchr(data, '\0', size) ? NULL : memchr(data, '\f', size);
    const size_t first_size = cut ? (size_t)(cut - data) : size;
    const char *const paths[] = {fuzz_path(data, first_size),
                                 cut ? fuzz_path(cut + 1, size - first_size - 1) : NULL};
    const stereo_calibration_request request = {.size = sizeof request,
                                                .paths = paths,
                                                .path_count = cut ? 2 : 1,
                                                .width = WIDTH,
                                                .height = HEIGHT};
    stereo_calibration calibration = {.size = sizeof calibration};
    stereo_error error = {""};
    stereo_rig *rig = NULL;
    if (!stereo_calibration_load(&request, NULL, &calibration, NULL, &error) &&
        !stereo_calibration_resize(&calibration, WIDTH, HEIGHT, &error) &&
        !stereo_rig_create(&calibration, &rig, &error))
        use_rig(rig);
    else
        REQUIRE(*error.message);
    stereo_rig_destroy(rig);
    return 0;
}
