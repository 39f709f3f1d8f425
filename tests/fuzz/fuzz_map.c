/* Disparity files: PFM, float TIFF, and PNG with a formula. */
#include "cli/score.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    disparity_source source = {.path = fuzz_path(data, size), .scale_option = ""};
    float_map map;
    if (disparity_read(&source, &map, NULL)) {
        tally counts = tally_errors(&map, &map);
        REQUIRE(!counts.holes && counts.errors == 0);
        fill_holes_as_kitti(&map);
    }
    free(map.values);
    return 0;
}
