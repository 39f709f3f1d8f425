#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

FILE *fuzz_stream(const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    REQUIRE(stream);
    return stream;
}

const char *fuzz_path(const uint8_t *data, size_t size) {
    static char paths[2][32];
    static int files[2], turn;
    char *path = paths[turn ^= 1];
    if (!*path) {
        files[turn] = memfd_create("input", 0);
        snprintf(path, sizeof *paths, "/proc/self/fd/%d", files[turn]);
    }
    const int file = files[turn];
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

static void read_all(const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        (void)((const volatile uint8_t *)bytes)[i];
}

void require_whole_image(const image *picture) {
    REQUIRE(picture->width >= 1 && picture->width <= STEREO_MAX_SIDE);
    REQUIRE(picture->height >= 1 && picture->height <= STEREO_MAX_SIDE);
    read_all(picture->grey, image_pixels(picture) * (size_t)picture->sample_bytes);
    read_all(picture->rgb, image_rgb_samples(picture) * (size_t)picture->sample_bytes);
}

void fuzz_decoder(image_decoder *decode, const uint8_t *data, size_t size) {
    FILE *stream = fuzz_stream(data, size);
    image picture = {0};
    image_builder builder = {.picture = &picture, .content = IMAGE_GREY_AND_RGB};
    stereo_error cause = {""};
    if (decode(stream, &builder, &cause))
        require_whole_image(&picture);
    else
        REQUIRE(*cause.message);
    image_free(&picture);
    fclose(stream);
}
