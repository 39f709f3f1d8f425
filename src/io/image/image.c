#include "io/image/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/image/decoder.h"
#include "io/image/seekable.h"

static bool decode_seekable(image_decoder *decoder, FILE *file, image_builder *builder,
                            stereo_error *cause) {
    if (is_seekable(file))
        return decoder(file, builder, cause);
    FILE *copy = tmpfile();
    bool done = copy && copy_stream(file, copy) && fseeko(copy, 0, SEEK_SET) == 0
                    ? decoder(copy, builder, cause)
                    : FAIL(cause, false, "%s for a temporary copy of the pipe; name a file instead",
                           strerror(errno));
    if (copy)
        fclose(copy);
    return done;
}

/* One byte tells the formats apart, and one byte can be put back into a pipe. */
static bool decode(FILE *file, image_builder *builder, stereo_error *cause) {
    int first = getc(file);
    if (first == EOF)
        return FAIL(cause, false, "the file is empty; save or copy it again");
    ungetc(first, file);
    switch (first) {
    case 0x89:
        return decode_png(file, builder, cause);
    case 0xff:
        return decode_jpeg(file, builder, cause);
    case 'P':
        return decode_pnm(file, builder, cause);
    case 'I':
    case 'M':
        return decode_seekable(decode_tiff, file, builder, cause);
    case 'B':
        return decode_seekable(decode_bmp, file, builder, cause);
    default:
        return FAIL(cause, false, CAUSE_UNKNOWN_FORMAT);
    }
}

bool image_read(const char *path, image_content content, image *picture, stereo_error *error) {
    *picture = (image){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, false, "cannot read %s: %s; check the path and its permissions", path,
                    strerror(errno));
    image_builder builder = {.picture = picture, .content = content};
    stereo_error cause;
    bool done = decode(file, &builder, &cause);
    if (!done && ferror(file))
        describe_failure(&cause, "%s; name an image file that can be read", strerror(errno));
    fclose(file);
    if (done && builder.has_colour)
        done =
            FAIL(&cause, false,
                 "it is a colour picture, as a preview is; give the file that holds the numbers");
    if (done)
        return true;
    image_free(picture);
    return FAIL(error, false, "cannot read %s: %s", path, cause.message);
}

void image_free(image *picture) {
    free(picture->grey);
    free(picture->rgb);
    *picture = (image){0};
}

bool image_has_colour(const image *picture) {
    const uint8_t *rgb = picture->rgb;
    for (size_t i = 0, count = image_rgb_samples(picture); i < count; i += 3)
        if (rgb[i] != rgb[i + 1] || rgb[i] != rgb[i + 2])
            return true;
    return false;
}

static void narrow_samples(void *samples, size_t count, int bits) {
    const uint16_t *wide = samples;
    uint8_t *narrow = samples;
    for (size_t i = 0; i < count; i++) {
        int value = wide[i] >> (bits - 8);
        narrow[i] = (uint8_t)(value < UINT8_MAX ? value : UINT8_MAX);
    }
}

void image_narrow(image *picture, int bits) {
    narrow_samples(picture->grey, image_pixels(picture), bits);
    narrow_samples(picture->rgb, image_rgb_samples(picture), bits);
    picture->sample_bytes = 1;
}
