/* What the decoders share. Each hands its rows to a builder, which alone turns them into grey. */
#ifndef STEREO_IO_IMAGE_DECODER_H
#define STEREO_IO_IMAGE_DECODER_H

#include <stdio.h>

#include "io/image/image.h"

#define CAUSE_UNKNOWN_FORMAT                                                                       \
    "it is not a PNG, JPEG, TIFF, BMP, PGM, PPM or PFM file; convert it to one of these"
#define CAUSE_TRUNCATED "the file is truncated; save or copy it again"
#define CAUSE_NO_MEMORY "there is not enough memory to decode it; use a smaller image"

typedef struct image_builder {
    image *picture;
    image_content content;
    int channels;       /* 1 or 3 */
    bool exceeds_8_bit; /* some 16-bit sample is not a multiple of 257 */
    bool has_colour;    /* with IMAGE_DATA: the channels of some pixel differ */
} image_builder;

/* Checks the size that a header claims against the limits, then allocates the picture. */
bool builder_begin(image_builder *builder, uint64_t width, uint64_t height, int channels,
                   int sample_bytes, stereo_error *cause);

/* Takes interleaved samples; those of two bytes are big-endian, as PNG and PNM store them.
 * Those of four are the host's floats. */
void builder_put_row(image_builder *builder, int y, const uint8_t *samples);

void builder_end(image_builder *builder);

/* A decoder starts at the file's first byte. Its caller adds the file's name to the cause. */
typedef bool image_decoder(FILE *file, image_builder *builder, stereo_error *cause);

image_decoder decode_png, decode_jpeg, decode_pnm;
image_decoder decode_tiff, decode_bmp; /* these need a file that can seek */

#endif
