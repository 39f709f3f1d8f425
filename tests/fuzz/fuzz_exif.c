#include "images.h"
#include "io/image/orientation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int orientation = exif_orientation(data, size);
    REQUIRE(orientation >= 1 && orientation <= 8);
    stereo_image *picture = image_create(3, 2, STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8);
    REQUIRE(picture && turn_upright(&picture, orientation));
    require_whole_image(picture);
    stereo_image_free(picture);
    return 0;
}
