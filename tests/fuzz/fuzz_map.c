/* Disparity files: PFM, float TIFF, and PNG with a formula. */
#include <stereo/score.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const stereo_map_request request = {.size = sizeof request, .path = fuzz_path(data, size)};
    stereo_image *map;
    stereo_score score = {.size = sizeof score};
    stereo_error error = {""};
    if (stereo_map_load(&request, NULL, &map, NULL, &error) ||
        stereo_score_map(map, map, NULL, NULL, &score, &error))
        REQUIRE(*error.message);
    else
        REQUIRE(score.valid_pixels == score.scored_pixels && score.mean_error_valid == 0);
    stereo_image_free(map);
    return 0;
}
