#include "fuzz.h"
#include "io/decoder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    image picture = {0};
    image_builder builder = {.picture = &picture, .content = IMAGE_GREY_AND_RGB};
    stereo_error cause = {""};
    if (decode_pnm(stream, &builder, &cause))
        require_whole_image(&picture);
    else
        REQUIRE(*cause.message);
    image_free(&picture);
    fclose(stream);
    return 0;
}
