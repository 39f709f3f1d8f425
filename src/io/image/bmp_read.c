/* Uncompressed BMP, with any header of Windows or OS/2. Not stb_image, which misplaces palettes,
 * masks and pixels in several of these forms. */
#include <stdlib.h>

#include "core/error.h"
#include "io/image/decoder.h"

enum {
    FILE_HEADER_BYTES = 14,
    /* The sizes of the info header. */
    OS2_HEADER = 12,
    SHORTEST_HEADER = 16,
    WINDOWS_HEADER = 40,
    LONGEST_HEADER = 124,
    /* The values of its compression field. */
    PLAIN = 0,
    RLE8 = 1,
    RLE4 = 2,
    BIT_FIELDS = 3,
    ALPHA_BIT_FIELDS = 6
};

/* Where one colour lies in a pixel of 16 or 32 bits. */
typedef struct bit_field {
    int shift, bits;
} bit_field;

typedef struct bmp_reader {
    FILE *file;
    stereo_error *cause;
    uint32_t pixel_offset, header_bytes, width, bits, compression;
    int64_t height; /* negative if the top row comes first */
    bit_field fields[3];
    uint8_t palette[256][4]; /* blue, green, red, unused */
    uint32_t palette_count;
    bool is_grey;
} bmp_reader;

static uint32_t little_endian(const uint8_t *bytes, uint32_t count) {
    uint32_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static bool read_bytes(const bmp_reader *reader, void *bytes, size_t count) {
    return fread(bytes, 1, count, reader->file) == count ||
           FAIL(reader->cause, false, CAUSE_TRUNCATED);
}

static bool fail_as_damaged(const bmp_reader *reader, const char *part) {
    return FAIL(reader->cause, false, "the BMP has %s, so it is damaged; save it again", part);
}

static bool check_form(const bmp_reader *reader) {
    const uint32_t bits = reader->bits, compression = reader->compression;
    const bool has_masks = compression == BIT_FIELDS || compression == ALPHA_BIT_FIELDS;
    if (compression != PLAIN && !(has_masks && (bits == 16 || bits == 32)))
        return FAIL(reader->cause, false,
                    "the BMP is compressed%s; save it uncompressed, or as PNG",
                    compression == RLE8 || compression == RLE4 ? " with RLE" : "");
    if (bits != 1 && bits != 2 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
        return FAIL(reader->cause, false, "the BMP has %u bits a pixel; save it with 8 or 24",
                    bits);
    return true;
}

/* `header` is the info header, in which the masks follow the Windows fields, unless it ends there
 * and they come next in the file. */
static bool read_masks(bmp_reader *reader, uint8_t *header) {
    uint8_t *stored = header + WINDOWS_HEADER;
    const bool plain = reader->compression == PLAIN;
    if (!plain && reader->header_bytes == WINDOWS_HEADER && !read_bytes(reader, stored, 12))
        return false;
    const int plain_bits = reader->bits == 16 ? 5 : 8;
    for (int i = 0; i < 3; i++) {
        const uint32_t mask = plain ? ((1u << plain_bits) - 1) << plain_bits * (2 - i)
                                    : little_endian(stored + 4 * i, 4);
        if (!mask)
            return fail_as_damaged(reader, "an empty colour mask");
        const int shift = __builtin_ctz(mask), bits = 32 - __builtin_clz(mask) - shift;
        if (bits > 8)
            return FAIL(reader->cause, false,
                        "the BMP has colours of %d bits; save it as a 16-bit PNG", bits);
        reader->fields[i] = (bit_field){shift, bits};
    }
    return true;
}

/* The palette fills the space before the pixels. */
static bool read_palette(bmp_reader *reader) {
    const uint32_t entry_bytes = reader->header_bytes == OS2_HEADER ? 3 : 4;
    const uint32_t room =
        (reader->pixel_offset - FILE_HEADER_BYTES - reader->header_bytes) / entry_bytes;
    reader->palette_count = room < 1u << reader->bits ? room : 1u << reader->bits;
    reader->is_grey = true;
    for (uint32_t i = 0; i < reader->palette_count; i++) {
        uint8_t *entry = reader->palette[i];
        if (!read_bytes(reader, entry, entry_bytes))
            return false;
        reader->is_grey &= entry[0] == entry[1] && entry[0] == entry[2];
    }
    return true;
}

/* Starts after the signature. */
static bool read_header(bmp_reader *reader) {
    uint8_t start[FILE_HEADER_BYTES - 2], header[LONGEST_HEADER] = {0};
    if (!read_bytes(reader, start, sizeof start) || !read_bytes(reader, header, 4))
        return false;
    reader->pixel_offset = little_endian(start + 8, 4);
    const uint32_t length = reader->header_bytes = little_endian(header, 4);
    if ((length < SHORTEST_HEADER && length != OS2_HEADER) || length > LONGEST_HEADER ||
        reader->pixel_offset < FILE_HEADER_BYTES + length)
        return fail_as_damaged(reader, "a header of an impossible size");
    if (!read_bytes(reader, header + 4, length - 4))
        return false;
    const uint32_t side_bytes = length == OS2_HEADER ? 2 : 4;
    reader->width = little_endian(header + 4, side_bytes);
    reader->height = (int32_t)little_endian(header + 4 + side_bytes, side_bytes);
    reader->bits = little_endian(header + 6 + 2 * side_bytes, 2);
    reader->compression = little_endian(header + 16, 4);
    return check_form(reader) &&
           (reader->bits <= 8 ? read_palette(reader) : read_masks(reader, header));
}

static bool convert_indices(const bmp_reader *reader, const uint8_t *stored, uint8_t *row) {
    for (uint32_t x = 0, bit = 0; x < reader->width; x++, bit += reader->bits) {
        const uint32_t index = (uint8_t)(stored[bit / 8] << bit % 8) >> (8 - reader->bits);
        if (index >= reader->palette_count)
            return fail_as_damaged(reader, "a colour that its palette lacks");
        for (int channel = reader->is_grey ? 0 : 2; channel >= 0; channel--)
            *row++ = reader->palette[index][channel];
    }
    return true;
}

/* Repeats the field's bits until they fill a byte, so that its largest value is white. */
static uint8_t extract(uint32_t pixel, bit_field field) {
    uint32_t value = (uint8_t)(pixel >> field.shift << (8 - field.bits));
    for (int filled = field.bits; filled < 8; filled *= 2)
        value |= value >> filled;
    return (uint8_t)value;
}

static bool convert_row(const bmp_reader *reader, const uint8_t *stored, uint8_t *row) {
    if (reader->bits <= 8)
        return convert_indices(reader, stored, row);
    for (uint32_t x = 0, bytes = reader->bits / 8; x < reader->width; x++, stored += bytes) {
        const uint32_t pixel = little_endian(stored, bytes);
        for (int channel = 0; channel < 3; channel++)
            *row++ = extract(pixel, reader->fields[channel]);
    }
    return true;
}

bool decode_bmp(FILE *file, image_builder *builder, stereo_error *cause) {
    getc(file);
    if (getc(file) != 'M')
        return fail_for_format(builder, NULL, cause);
    bmp_reader reader = {.file = file, .cause = cause};
    if (!read_header(&reader) ||
        !builder_begin(builder, reader.width, (uint64_t)llabs(reader.height),
                       reader.is_grey ? 1 : 3, 1, cause))
        return false;
    const stereo_image *image = builder->found.image;
    const size_t row_bytes = ((size_t)reader.width * reader.bits + 7) / 8;
    const size_t stride = (row_bytes + 3) / 4 * 4;
    uint8_t *stored = malloc(stride);
    if (!stored)
        return fail_for_memory(builder, cause);
    bool done =
        fseeko(file, reader.pixel_offset, SEEK_SET) == 0 || FAIL(cause, false, CAUSE_TRUNCATED);
    for (int y = 0, last = image->height - 1; done && y <= last; y++)
        done = read_bytes(&reader, stored, y < last ? stride : row_bytes) &&
               convert_row(&reader, stored, image_row(image, reader.height < 0 ? y : last - y));
    free(stored);
    return done;
}
