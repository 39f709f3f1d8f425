#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "core/error.h"
#include "io/image/decoder.h"
#include "io/image/orientation.h"

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    MAX_SCANS = 500 /* real files have about 10, and each costs a pass over the picture */
};

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    image_builder *builder;
    stereo_error *cause;
} jpeg_reader;

static void on_error(j_common_ptr jpeg) {
    jpeg_reader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    switch (jpeg->err->msg_code) {
    case JERR_NO_SOI:
        fail_for_format(reader->builder, NULL, reader->cause);
        break;
    case JWRN_JPEG_EOF:
        describe_failure(reader->cause, CAUSE_TRUNCATED);
        break;
    case JERR_OUT_OF_MEMORY:
        fail_for_memory(reader->builder, reader->cause);
        break;
    default:
        describe_failure(reader->cause,
                         "the JPEG data is damaged or unsupported (%s); save or copy it again",
                         message);
    }
    longjmp(reader->failure, 1);
}

/* After most warnings libjpeg makes pixels up. Only those that cameras cause harmlessly pass. */
static void on_message(j_common_ptr jpeg, int level) {
    jpeg_reader *reader = jpeg->client_data;
    int code = jpeg->err->msg_code;
    /* Bytes left over after a scan are a camera's padding, or the only sign of damage within it. */
    if (code == JWRN_EXTRANEOUS_DATA && reader->jpeg.input_scan_number > 0)
        reader->builder->warning = "has JPEG data left over, so it may be damaged and its pixels "
                                   "wrong; look at it, and copy it again if so";
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number <= MAX_SCANS)
        return;
    describe_failure(reader->cause, "the JPEG has over %d scans; save it again", MAX_SCANS);
    longjmp(reader->failure, 1);
}

/* In place. Adobe's programs, which mark their files, store the inks inverted. */
static void cmyk_to_rgb(uint8_t *row, int width, bool inverted) {
    int flip = inverted ? 0 : UINT8_MAX;
    for (int x = 0; x < width; x++) {
        int white = row[4 * x + 3] ^ flip;
        for (int channel = 0; channel < 3; channel++)
            row[3 * x + channel] = (uint8_t)(((row[4 * x + channel] ^ flip) * white + 127) / 255);
    }
}

static int find_orientation(const struct jpeg_decompress_struct *jpeg) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        int orientation = exif_orientation(marker->data, marker->data_length);
        if (orientation != ORIENTATION_UPRIGHT)
            return orientation;
    }
    return ORIENTATION_UPRIGHT;
}

static void read_rows(struct jpeg_decompress_struct *jpeg, image_builder *builder) {
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                             jpeg->output_width * jpeg->output_components, 1);
    for (int y = 0; y < builder->found.image->height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            cmyk_to_rgb(row[0], builder->found.image->width, jpeg->saw_Adobe_marker);
        builder_put_row(builder, y, row[0]);
    }
    jpeg_finish_decompress(jpeg);
}

static bool read_picture(jpeg_reader *reader, FILE *file, image_builder *builder) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_stdio_src(jpeg, file);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL(reader->cause, false, "the JPEG has %d channels; save it as grey or RGB",
                    jpeg->num_components);
    int channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (!builder_begin(builder, jpeg->image_width, jpeg->image_height, channels, 1, reader->cause))
        return false;
    builder->orientation = find_orientation(jpeg);
    read_rows(jpeg, builder);
    return true;
}

static bool read_guarded(jpeg_reader *reader, FILE *file, image_builder *builder) {
    if (setjmp(reader->failure))
        return false;
    return read_picture(reader, file, builder);
}

bool decode_jpeg(FILE *file, image_builder *builder, stereo_error *cause) {
    jpeg_reader reader = {
        .builder = builder, .cause = cause, .progress.progress_monitor = on_progress};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool done = read_guarded(&reader, file, builder);
    jpeg_destroy_decompress(&reader.jpeg);
    return done;
}
