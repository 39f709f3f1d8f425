#include <stb_image.h>
#include <stdlib.h>

#include "core/error.h"
#include "io/image/decoder.h"
#include "io/image/seekable.h"

/* stb_image makes up zeros past the end of a file, so the reader has to notice that itself. */
typedef struct bmp_reader {
    FILE *file;
    bool ran_dry;
} bmp_reader;

static int on_read(void *user, char *bytes, int count) {
    bmp_reader *reader = user;
    size_t found = fread(bytes, 1, (size_t)count, reader->file);
    reader->ran_dry |= found == 0;
    return (int)found;
}

static void on_skip(void *user, int count) {
    fseeko(((bmp_reader *)user)->file, count, SEEK_CUR);
}

static int at_end(void *user) {
    return ((bmp_reader *)user)->ran_dry;
}

static const stbi_io_callbacks CALLBACKS = {on_read, on_skip, at_end};

static bool fail_as_damaged(const bmp_reader *reader, stereo_error *cause) {
    if (reader->ran_dry)
        return FAIL(cause, false, CAUSE_TRUNCATED);
    return FAIL(cause, false, "the BMP data is damaged or compressed; save it again, uncompressed");
}

bool decode_bmp(FILE *file, image_builder *builder, stereo_error *cause) {
    getc(file);
    if (getc(file) != 'M')
        return fail_for_format(builder, NULL, cause);
    rewind(file);
    bmp_reader reader = {.file = file};
    int width, height;
    if (!stbi_info_from_callbacks(&CALLBACKS, &reader, &width, &height, NULL) || reader.ran_dry)
        return fail_as_damaged(&reader, cause);
    /* A negative height means that the top row comes first. */
    if (!builder_begin(builder, (uint32_t)width, (uint64_t)llabs(height), 3, 1, cause))
        return false;
    if ((off_t)image_pixels(builder->found.image) / 8 > stream_length(file))
        return FAIL(cause, false, CAUSE_TRUNCATED);

    rewind(file);
    uint8_t *rgb = stbi_load_from_callbacks(&CALLBACKS, &reader, &width, &height, NULL, 3);
    bool done = rgb && !reader.ran_dry;
    for (int y = 0; done && y < height; y++)
        builder_put_row(builder, y, rgb + 3 * (size_t)y * (size_t)width);
    stbi_image_free(rgb);
    return done || fail_as_damaged(&reader, cause);
}
