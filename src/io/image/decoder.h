/* What the decoders share. Each hands its header and rows to a builder. */
#ifndef STEREO_IO_IMAGE_DECODER_H
#define STEREO_IO_IMAGE_DECODER_H

#include <stdio.h>

#include "core/error.h"
#include "io/image/image_file.h"

#define CAUSE_TRUNCATED "the file is truncated; save or copy it again"

typedef struct image_builder {
    image_purpose purpose;
    image_file found;
    int orientation;     /* as in Exif; 0 if the file gives none */
    const char *warning; /* why the pixels may be wrong, or NULL */
    bool out_of_memory;
} image_builder;

/* Checks the size that a header claims against the limits, then allocates the image. With
 * READ_HEADER it only notes the format, and returns false to stop the decoder. */
bool builder_begin(image_builder *builder, uint64_t width, uint64_t height, int channels,
                   int sample_bytes, stereo_error *cause);

/* Takes interleaved samples. Those of two bytes are big-endian, as PNG and PNM store them; those of
 * four are the host's floats. */
void builder_put_row(image_builder *builder, int y, const uint8_t *samples);

static inline bool fail_for_memory(image_builder *builder, stereo_error *cause) {
    builder->out_of_memory = true;
    return FAIL(cause, false, "there is not enough memory to decode it; use a smaller image");
}

/* `format` is the name of a format that we do not read, or NULL. */
static inline bool fail_for_format(const image_builder *builder, const char *format,
                                   stereo_error *cause) {
    const bool is_map = builder->purpose == READ_MAP;
    const char *known = is_map ? "PNG, PFM, TIFF or PGM" : "PNG, JPEG, TIFF, BMP, PGM or PPM";
    if (format)
        return FAIL(cause, false, "it is a %s file, not a %s file; convert it to PNG", format,
                    known);
    return FAIL(cause, false, "it is not a %s file; convert it to one of these", known);
}

/* A decoder starts at the file's first byte. Its caller adds the file's name to the cause. */
typedef bool image_decoder(FILE *file, image_builder *builder, stereo_error *cause);

image_decoder decode_png, decode_jpeg, decode_pnm, decode_npy;
image_decoder decode_tiff, decode_bmp; /* these need a file that can seek */

#endif
