#include "fuzz.h"
#include "io/image/orientation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int orientation = exif_orientation(data, size);
    REQUIRE(orientation >= 1 && orientation <= 8);
    image picture = {.width = 3, .height = 2, .sample_bytes = 1, .grey = calloc(3, 2)};
    REQUIRE(picture.grey && turn_upright(&picture, orientation));
    require_whole_image(&picture);
    image_free(&picture);
    return 0;
}
