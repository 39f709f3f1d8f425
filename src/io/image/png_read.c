#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/image/decoder.h"
#include "io/image/orientation.h"

enum {
    SIGNATURE_BYTES = 8
};

typedef struct png_reader {
    png_structp png;
    png_infop info;
    FILE *file;
    uint8_t *rows;
    stereo_error *cause;
} png_reader;

static void on_error(png_structp png, png_const_charp message) {
    png_reader *reader = png_get_error_ptr(png);
    if (feof(reader->file))
        describe_failure(reader->cause, CAUSE_TRUNCATED);
    else
        describe_failure(reader->cause, "the PNG data is damaged (%s); save or copy it again",
                         message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* These chunks may come before the pixels or after them. */
static void read_metadata(const png_reader *reader, image_builder *builder) {
    png_textp texts;
    for (int i = png_get_text(reader->png, reader->info, &texts, NULL); i-- > 0;)
        if (strcmp(texts[i].key, DISPARITY_KEYWORD) == 0 ||
            strcmp(texts[i].key, DEPTH_KEYWORD) == 0)
            snprintf(builder->found.formula, FORMULA_BYTES, "%s", texts[i].text);
    png_bytep exif;
    png_uint_32 length;
    if (png_get_eXIf_1(reader->png, reader->info, &length, &exif))
        builder->orientation = exif_orientation(exif, length);
}

static bool read_header(png_reader *reader, image_builder *builder) {
    png_structp png = reader->png;
    png_init_io(png, reader->file);
    png_set_sig_bytes(png, SIGNATURE_BYTES);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* the builder explains ours */
    /* Gamma, profiles and text do not change the samples, so skip them unparsed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    if (builder->purpose != READ_PICTURE)
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    (png_const_bytep) "tEXt\0zTXt\0iTXt", 3);
    png_read_info(png, reader->info);
    read_metadata(reader, builder);
    bool colour = png_get_color_type(png, reader->info) & PNG_COLOR_MASK_COLOR;
    return builder_begin(builder, png_get_image_width(png, reader->info),
                         png_get_image_height(png, reader->info), colour ? 3 : 1,
                         png_get_bit_depth(png, reader->info) == 16 ? 2 : 1, reader->cause);
}

static bool read_rows(png_reader *reader, image_builder *builder) {
    png_structp png = reader->png;
    png_set_expand(png);
    png_set_strip_alpha(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);

    /* An interlaced row is complete only in the last pass, so all of them must be kept. */
    int height = builder->found.image->height;
    size_t row_bytes = png_get_rowbytes(png, reader->info);
    reader->rows = calloc(passes > 1 ? (size_t)height : 1, row_bytes);
    if (!reader->rows)
        return fail_for_memory(builder, reader->cause);
    for (int pass = 1; pass <= passes; pass++) {
        for (int y = 0; y < height; y++) {
            uint8_t *row = reader->rows + (passes > 1 ? (size_t)y * row_bytes : 0);
            png_read_row(png, row, NULL);
            if (pass == passes)
                builder_put_row(builder, y, row);
        }
    }
    png_read_end(png, reader->info);
    read_metadata(reader, builder);
    return true;
}

static bool read_guarded(png_reader *reader, image_builder *builder) {
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    return read_header(reader, builder) && read_rows(reader, builder);
}

bool decode_png(FILE *file, image_builder *builder, stereo_error *cause) {
    png_byte signature[SIGNATURE_BYTES];
    size_t length = fread(signature, 1, sizeof signature, file);
    if (png_sig_cmp(signature, 0, length))
        return fail_for_format(builder, NULL, cause);
    if (length < sizeof signature)
        return FAIL(cause, false, CAUSE_TRUNCATED);

    png_reader reader = {.file = file, .cause = cause};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    bool done = reader.info ? read_guarded(&reader, builder) : fail_for_memory(builder, cause);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    free(reader.rows);
    return done;
}
