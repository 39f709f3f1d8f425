/* Grey and RGB samples are read at their full depth, a band of strips or tiles at a time. libtiff
 * converts every other kind of picture, such as palette, YCbCr and CMYK, to 8-bit RGB. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/integer.h"
#include "io/image/decoder.h"
#include "io/image/tiff_no_data.h"
#include "io/image/tiff_pages.h"
#include "io/image/tiff_stream.h"

enum {
    MAX_SAMPLES = 8,       /* in a pixel */
    MAX_TILE_EXCESS = 4096 /* pixels by which a tile may be larger than the picture */
};

typedef struct tiff_reader {
    tiff_stream stream;
    TIFF *tiff;
    image_builder *builder;
    stereo_error *cause;

    uint32_t width, height;
    uint32_t block_width, block_height; /* of a strip or tile */
    uint16_t bits, samples, format, photometric, planar, orientation;
    double no_data; /* NaN if there is none */

    uint8_t *block; /* as libtiff decodes it */
    uint8_t *band;  /* a row of blocks, as the builder takes it */
} tiff_reader;

static bool fail_as_damaged(const tiff_reader *reader) {
    if (feof(reader->stream.file))
        return FAIL(reader->cause, false, CAUSE_TRUNCATED);
    return FAIL(reader->cause, false,
                "the TIFF data is damaged, truncated or unsupported (%s); save or copy it again",
                reader->stream.last_error);
}

static void read_tags(tiff_reader *reader) {
    TIFF *tiff = reader->tiff;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &reader->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &reader->height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &reader->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &reader->planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &reader->orientation);
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &reader->photometric))
        reader->photometric = reader->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    reader->no_data = tiff_no_data(tiff);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->block_height);
    } else {
        reader->block_width = reader->width;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &reader->block_height);
        if (reader->block_height > reader->height)
            reader->block_height = reader->height;
    }
}

/* Our maps would otherwise pass for pictures, and depth for disparity. */
static void read_description(const tiff_reader *reader) {
    image_file *found = &reader->builder->found;
    const char *text;
    if (!TIFFGetField(reader->tiff, TIFFTAG_IMAGEDESCRIPTION, &text))
        text = "";
    if (strcmp(text, DEPTH_FORMULA) == 0 || strcmp(text, DEPTH_NAN_FORMULA) == 0)
        snprintf(found->formula, FORMULA_BYTES, "%s", text);
    found->floats_may_be_picture = !*found->formula && strcmp(text, FLOAT_FORMULA) != 0;
}

static bool is_unsigned(const tiff_reader *reader) {
    return reader->format == SAMPLEFORMAT_UINT || reader->format == SAMPLEFORMAT_VOID;
}

/* Floats hold what unsigned 16-bit samples cannot: signs, more bits, and missing data. A map of
 * integers has a scale, which floats would lose. */
static bool gives_floats(const tiff_reader *reader) {
    if (reader->builder->purpose != READ_PICTURE)
        return reader->format == SAMPLEFORMAT_IEEEFP;
    return !is_unsigned(reader) || reader->bits > 16 || !isnan(reader->no_data);
}

static bool check_samples(const tiff_reader *reader) {
    const int bits = reader->bits;
    const bool is_integer = is_unsigned(reader) || reader->format == SAMPLEFORMAT_INT;
    if ((is_unsigned(reader) && bits <= 16) ||
        (reader->format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)))
        return true;
    if (is_integer && (bits == 8 || bits == 16 || bits == 32) &&
        reader->builder->purpose != READ_MAP)
        return true;
    return FAIL(reader->cause, false,
                "the TIFF has %s samples of %d bits; save it with unsigned ones of 8 or 16, or as "
                "32-bit floats",
                is_unsigned(reader) ? "unsigned" : "signed, complex or floating-point", bits);
}

static bool check_tags(const tiff_reader *reader) {
    if (!check_samples(reader))
        return false;
    if (reader->samples > MAX_SAMPLES)
        return FAIL(reader->cause, false, "the TIFF has %d channels; save it as grey or RGB",
                    reader->samples);
    if (reader->block_width > (uint64_t)reader->width + MAX_TILE_EXCESS ||
        reader->block_height > (uint64_t)reader->height + MAX_TILE_EXCESS)
        return FAIL(reader->cause, false, "the TIFF's tiles are too large; save it with strips");
    return true;
}

/* libtiff gives an unlisted block the offset 0, and would read the header as pixels. */
static bool check_blocks(const tiff_reader *reader) {
    TIFF *tiff = reader->tiff;
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t block = 0; block < count; block++)
        if (TIFFGetStrileOffset(tiff, block) == 0)
            return FAIL(reader->cause, false,
                        "the TIFF data is damaged (parts are missing); save or copy it again");
    return true;
}

/* The channels to take as they are stored, or 0 if libtiff has to convert them. */
static int plain_channels(const tiff_reader *reader) {
    if (reader->bits < 8)
        return 0;
    if (reader->photometric == PHOTOMETRIC_RGB && reader->samples >= 3)
        return 3;
    return reader->photometric == PHOTOMETRIC_MINISBLACK ||
           reader->photometric == PHOTOMETRIC_MINISWHITE;
}

/* Samples of 9 to 15 bits are packed, most significant bit first. */
static uint32_t sample_at(const uint8_t *row, size_t index, int bits) {
    if (bits == 8)
        return row[index];
    if (bits == 16)
        return ((const uint16_t *)row)[index];
    if (bits == 32)
        return ((const uint32_t *)row)[index];
    size_t first = index * (size_t)bits, end = first + (size_t)bits;
    uint32_t value = 0;
    for (size_t byte = first / 8; 8 * byte < end; byte++)
        value = value << 8 | row[byte];
    return value >> (-end % 8) & ((1u << bits) - 1);
}

static float float_at(const tiff_reader *reader, const uint8_t *row, size_t index) {
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? ((const float *)row)[index]
                                  : (float)((const double *)row)[index];
    const int64_t sign = is_unsigned(reader) ? 0 : (int64_t)1 << (reader->bits - 1);
    return (float)((sample_at(row, index, reader->bits) ^ sign) - sign);
}

static void copy_sample(const tiff_reader *reader, const uint8_t *row, size_t index,
                        uint8_t *target) {
    if (reader->builder->found.sample_bytes == sizeof(float)) {
        const float value = float_at(reader, row, index);
        memcpy(target, &value, sizeof value);
        return;
    }
    uint32_t value = sample_at(row, index, reader->bits);
    if (reader->photometric == PHOTOMETRIC_MINISWHITE)
        value ^= (uint32_t)(((uint64_t)1 << reader->bits) - 1);
    if (reader->bits > 8)
        *target++ = (uint8_t)(value >> 8);
    *target = (uint8_t)value;
}

static bool has_planes(const tiff_reader *reader) {
    return reader->planar == PLANARCONFIG_SEPARATE;
}

static size_t block_row_bytes(const tiff_reader *reader) {
    size_t samples = (size_t)reader->block_width * (has_planes(reader) ? 1 : reader->samples);
    return (samples * reader->bits + 7) / 8;
}

static size_t band_row_bytes(const tiff_reader *reader) {
    return image_row_bytes(reader->builder->found.image);
}

static bool decode_block(tiff_reader *reader, int left, int top, int rows, int plane) {
    TIFF *tiff = reader->tiff;
    tmsize_t bytes = (tmsize_t)block_row_bytes(reader) * rows;
    if (TIFFIsTiled(tiff))
        return TIFFReadTile(tiff, reader->block, left, top, 0, plane) >= bytes;
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), reader->block, bytes) ==
           bytes;
}

/* Moves one channel of the block to its place in the band. */
static void place_channel(tiff_reader *reader, int left, int rows, int channel) {
    size_t columns = (size_t)min_int((int)reader->block_width, (int)reader->width - left);
    size_t first = has_planes(reader) ? 0 : channel,
           step = has_planes(reader) ? 1 : reader->samples;
    size_t sample_bytes = reader->builder->found.sample_bytes;
    size_t pixel_bytes = sample_bytes * reader->builder->found.channels;
    for (int y = 0; y < rows; y++) {
        const uint8_t *row = reader->block + y * block_row_bytes(reader);
        uint8_t *target =
            reader->band + y * band_row_bytes(reader) + left * pixel_bytes + channel * sample_bytes;
        for (size_t x = 0; x < columns; x++)
            copy_sample(reader, row, first + x * step, target + x * pixel_bytes);
    }
}

static bool read_band(tiff_reader *reader, int top) {
    int rows = min_int((int)reader->block_height, (int)reader->height - top);
    for (int left = 0; left < (int)reader->width; left += (int)reader->block_width) {
        for (int channel = 0; channel < reader->builder->found.channels; channel++) {
            if ((channel == 0 || has_planes(reader)) &&
                !decode_block(reader, left, top, rows, channel))
                return fail_as_damaged(reader);
            place_channel(reader, left, rows, channel);
        }
    }
    for (int y = 0; y < rows; y++)
        builder_put_row(reader->builder, top + y, reader->band + y * band_row_bytes(reader));
    return true;
}

static bool read_plain(tiff_reader *reader) {
    TIFF *tiff = reader->tiff;
    tmsize_t block_bytes = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (block_bytes <= 0 || (size_t)block_bytes / reader->block_height < block_row_bytes(reader))
        return fail_as_damaged(reader);
    reader->block = calloc(1, (size_t)block_bytes);
    reader->band = calloc(reader->block_height, band_row_bytes(reader));
    if (!reader->block || !reader->band)
        return fail_for_memory(reader->builder, reader->cause);
    for (int top = 0; top < (int)reader->height; top += (int)reader->block_height)
        if (!read_band(reader, top))
            return false;
    return true;
}

static bool read_converted(tiff_reader *reader) {
    uint32_t *pixels = calloc(image_pixels(reader->builder->found.image), sizeof *pixels);
    reader->block = (uint8_t *)pixels;
    reader->band = malloc(band_row_bytes(reader));
    if (!pixels || !reader->band)
        return fail_for_memory(reader->builder, reader->cause);
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    if (!TIFFReadRGBAImageOriented(reader->tiff, reader->width, reader->height, pixels,
                                   reader->orientation, 1))
        return fail_as_damaged(reader);
    for (int y = 0; y < (int)reader->height; y++, pixels += reader->width) {
        for (uint32_t i = 0; i < 3 * reader->width; i++)
            reader->band[i] = (uint8_t)(pixels[i / 3] >> 8 * (i % 3)); /* red is lowest */
        builder_put_row(reader->builder, y, reader->band);
    }
    return true;
}

static bool read_picture(tiff_reader *reader) {
    if (!tiff_select_page(reader->tiff))
        return fail_as_damaged(reader);
    /* What libtiff got over so far does not concern this page's pixels. */
    *reader->stream.last_error = 0;
    clearerr(reader->stream.file);
    read_tags(reader);
    read_description(reader);
    int channels = plain_channels(reader),
        sample_bytes =
            gives_floats(reader) ? (int)sizeof(float) : min_int(divide_up(reader->bits, 8), 2);
    if (!check_tags(reader) ||
        !builder_begin(reader->builder, reader->width, reader->height, channels ? channels : 3,
                       channels ? sample_bytes : 1, reader->cause) ||
        !check_blocks(reader) || !(channels ? read_plain : read_converted)(reader))
        return false;
    if (reader->builder->found.image->sample == STEREO_SAMPLE_FLOAT && !isnan(reader->no_data))
        blank_no_data(reader->builder->found.image, reader->no_data);
    reader->builder->orientation = reader->orientation;
    return !*reader->stream.last_error || fail_as_damaged(reader);
}

/* II or MM for the byte order, then 42, or 43 for BigTIFF. */
static bool has_signature(FILE *file) {
    uint8_t start[4] = {0};
    bool read = fread(start, sizeof start, 1, file) == 1;
    rewind(file);
    int version = start[0] == 'I' ? start[3] << 8 | start[2] : start[2] << 8 | start[3];
    return read && start[0] == start[1] && (version == 42 || version == 43);
}

bool decode_tiff(FILE *file, image_builder *builder, stereo_error *cause) {
    if (!has_signature(file))
        return fail_for_format(builder, NULL, cause);
    tiff_reader reader = {.stream.file = file, .builder = builder, .cause = cause};
    reader.tiff = tiff_open(&reader.stream, "r");
    if (!reader.tiff)
        return fail_as_damaged(&reader);
    bool done = read_picture(&reader);
    TIFFClose(reader.tiff);
    free(reader.block);
    free(reader.band);
    return done;
}
