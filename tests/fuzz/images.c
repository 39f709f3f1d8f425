#include "images.h"

static void read_all(const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        (void)((const volatile uint8_t *)bytes)[i];
}

void require_whole_image(const stereo_image *picture) {
    REQUIRE(picture->width >= 1 && picture->width <= STEREO_MAX_SIDE);
    REQUIRE(picture->height >= 1 && picture->height <= STEREO_MAX_SIDE);
    read_all(picture->pixels, (size_t)picture->height * image_row_bytes(picture));
}

void fuzz_decoder(image_decoder *decode, const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    image_builder builder = {.purpose = READ_PICTURE};
    stereo_error cause = {""};
    if (decode(stream, &builder, &cause))
        require_whole_image(builder.found.image);
    else
        REQUIRE(*cause.message);
    stereo_image_free(builder.found.image);
    fclose(stream);
}
