#include "io/image/image_file.h"

#include <errno.h>
#include <string.h>

#include "core/error.h"
#include "core/integer.h"
#include "io/arguments.h"
#include "io/image/decoder.h"
#include "io/image/orientation.h"
#include "io/image/seekable.h"
#include "io/log.h"
#include "io/path.h"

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

/* The name of a common format that we do not read, or NULL. */
static const char *foreign_format(FILE *file) {
    static const struct {
        const char *name, *signature;
        size_t offset;
    } formats[] = {{"GIF", "GIF8", 0}, {"WebP", "WEBP", 8}, {"HEIF", "ftyphei", 4}};
    char start[16] = "";
    const size_t length = fread(start, 1, sizeof start, file);
    for (size_t i = 0; length == sizeof start && i < COUNT_OF(formats); i++)
        if (!memcmp(start + formats[i].offset, formats[i].signature, strlen(formats[i].signature)))
            return formats[i].name;
    return NULL;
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
    case 0x93:
        return decode_npy(file, builder, cause);
    case 'P':
        return decode_pnm(file, builder, cause);
    case 'I':
    case 'M':
        return decode_seekable(decode_tiff, file, builder, cause);
    case 'B':
        return decode_seekable(decode_bmp, file, builder, cause);
    default:
        return fail_for_format(builder, foreign_format(file), cause);
    }
}

static stereo_status read_at(const char *path, int64_t start, image_purpose purpose,
                             const stereo_log *log, image_file *found, stereo_error *error) {
    *found = (image_file){0};
    FILE *file;
    const stereo_status status = open_input(path, &file, error);
    if (status)
        return status;
    image_builder builder = {.purpose = purpose};
    stereo_error cause;
    bool done = !start || (fseeko(file, start, SEEK_SET) == 0 && ungetc(getc(file), file) != EOF)
                    ? decode(file, &builder, &cause)
                    : FAIL(&cause, false, CAUSE_TRUNCATED);
    if (!done && ferror(file))
        describe_failure(&cause, "%s; name an image file that can be read", strerror(errno));
    fclose(file);
    if (done && !turn_upright(&builder.found.image, builder.orientation))
        done = fail_for_memory(&builder, &cause);
    *found = builder.found;
    if (!done) {
        stereo_image_free(found->image);
        found->image = NULL;
        return FAIL(error, builder.out_of_memory ? STEREO_ERROR_MEMORY : STEREO_ERROR_READ,
                    "cannot read %s: %s", path, cause.message);
    }
    if (builder.warning)
        log_warning(log, "%s %s", path, builder.warning);
    return STEREO_OK;
}

stereo_status image_file_read(const char *path, image_purpose purpose, const stereo_log *log,
                              image_file *found, stereo_error *error) {
    return read_at(path, 0, purpose, log, found, error);
}

stereo_status picture_read_at(const char *path, int64_t start, const stereo_log *log,
                              stereo_image **image, stereo_error *error) {
    image_file found;
    const stereo_status status = read_at(path, start, READ_PICTURE, log, &found, error);
    *image = found.image;
    return status;
}

bool file_is_picture(const char *path) {
    image_file header;
    image_file_read(path, READ_HEADER, NULL, &header, NULL);
    return header.channels &&
           (header.sample_bytes != sizeof(float) || header.floats_may_be_picture) &&
           !*header.formula;
}

stereo_status stereo_image_load(const char *path, const stereo_log *log, stereo_image **image,
                                stereo_error *error) {
    if (!image)
        return missing_argument("place for the image", error);
    return picture_read_at(path, 0, log, image, error);
}

int stereo_is_image_name(const char *path) {
    return path && path_has_ending(path, ".png .jpg .jpeg .tif .tiff .bmp .pgm .ppm .pnm");
}
