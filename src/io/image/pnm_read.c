/* PGM, PPM and PFM. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/image/decoder.h"

typedef struct pnm_reader {
    FILE *file;
    bool ascii, floats;
    uint32_t maxval;
    bool little_endian; /* of floats */
    int last_space;     /* the character that ended the latest number */
    stereo_error *cause;
} pnm_reader;

static bool is_space(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* A comment counts as the line end that closes it. */
static int next_character(FILE *file) {
    int c = getc_unlocked(file);
    if (c == '#')
        while (c != '\n' && c != '\r' && c != EOF)
            c = getc_unlocked(file);
    return c;
}

/* Reads a number and the one space after it. */
static bool read_number(pnm_reader *reader, uint32_t *number) {
    int c = next_character(reader->file);
    while (is_space(c))
        c = next_character(reader->file);
    if (c == EOF)
        return FAIL(reader->cause, false, CAUSE_TRUNCATED);
    uint64_t value = 0;
    for (; c >= '0' && c <= '9'; c = next_character(reader->file)) {
        value = 10 * value + (uint64_t)(c - '0');
        if (value > UINT32_MAX)
            return FAIL(reader->cause, false, "a number in it is too large; save it again");
    }
    if (c != EOF && !is_space(c))
        return FAIL(
            reader->cause, false,
            "the PGM, PPM or PFM text is damaged (a whole number was expected); save it again");
    *number = (uint32_t)value;
    reader->last_space = c;
    return true;
}

static bool read_maxval(pnm_reader *reader) {
    if (!read_number(reader, &reader->maxval))
        return false;
    return (reader->maxval >= 1 && reader->maxval <= UINT16_MAX) ||
           FAIL(reader->cause, false, "its maxval is %u, not 1 to 65535; save it again",
                reader->maxval);
}

/* Only the sign of a PFM's scale counts, so a decimal comma does no harm. */
static bool read_byte_order(pnm_reader *reader) {
    char scale[64];
    if (fscanf(reader->file, "%63s", scale) != 1 ||
        (reader->last_space = getc(reader->file)) == EOF)
        return FAIL(reader->cause, false, CAUSE_TRUNCATED);
    reader->little_endian = *scale == '-';
    bool is_number = !scale[strspn(scale, "+-0123456789.,eE")];
    bool is_zero = strcspn(scale, "123456789") >= strcspn(scale, "eE");
    return (is_number && !is_zero && is_space(reader->last_space)) ||
           FAIL(reader->cause, false,
                "its scale is 0 or no number, so the byte order is unknown; save it again");
}

static bool read_header(pnm_reader *reader, image_builder *builder) {
    getc(reader->file);
    int kind = getc(reader->file);
    reader->floats = kind == 'f' || kind == 'F';
    if (kind == '7' || kind == '1' || kind == '4')
        return fail_for_format(builder, kind == '7' ? "PAM" : "PBM", reader->cause);
    if (!reader->floats && kind != '2' && kind != '3' && kind != '5' && kind != '6')
        return fail_for_format(builder, NULL, reader->cause);
    reader->ascii = kind <= '3';

    uint32_t width, height;
    if (!read_number(reader, &width) || !read_number(reader, &height) ||
        !(reader->floats ? read_byte_order : read_maxval)(reader))
        return false;
    /* In a header with CR LF line ends, the last LF is not the first sample. */
    if (reader->last_space == '\r') {
        int c = getc(reader->file);
        if (c != '\n')
            ungetc(c, reader->file);
    }
    int integer_bytes = reader->maxval > UINT8_MAX ? 2 : 1;
    if (builder->purpose != READ_PICTURE) /* numbers are not scaled */
        reader->maxval = (1u << 8 * integer_bytes) - 1;
    return builder_begin(builder, width, height, kind == '3' || kind == '6' || kind == 'F' ? 3 : 1,
                         reader->floats ? (int)sizeof(float) : integer_bytes, reader->cause);
}

/* Stores a sample, scaled so that maxval becomes the largest value of its one or two bytes. */
static bool store_sample(const pnm_reader *reader, uint32_t value, uint8_t *row, size_t index) {
    if (value > reader->maxval)
        return FAIL(reader->cause, false, "a sample of %u exceeds its maxval of %u; correct that",
                    value, reader->maxval);
    bool wide = reader->maxval > UINT8_MAX;
    uint32_t scaled =
        (value * (wide ? UINT16_MAX : UINT8_MAX) + reader->maxval / 2) / reader->maxval;
    if (wide)
        row[2 * index] = (uint8_t)(scaled >> 8);
    row[wide ? 2 * index + 1 : index] = (uint8_t)scaled;
    return true;
}

static bool read_ascii_row(pnm_reader *reader, uint8_t *row, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t value;
        if (!read_number(reader, &value) || !store_sample(reader, value, row, i))
            return false;
    }
    return true;
}

static bool read_binary_row(pnm_reader *reader, uint8_t *row, size_t count) {
    bool wide = reader->maxval > UINT8_MAX;
    if (fread(row, wide ? 2 : 1, count, reader->file) != count)
        return FAIL(reader->cause, false, CAUSE_TRUNCATED);
    if (reader->maxval == UINT8_MAX || reader->maxval == UINT16_MAX)
        return true;
    for (size_t i = 0; i < count; i++)
        if (!store_sample(reader, wide ? row[2 * i] << 8 | row[2 * i + 1] : row[i], row, i))
            return false;
    return true;
}

static bool read_float_row(pnm_reader *reader, uint8_t *row, size_t count) {
    uint32_t *words = (uint32_t *)row;
    if (fread(words, sizeof *words, count, reader->file) != count)
        return FAIL(reader->cause, false, CAUSE_TRUNCATED);
    for (size_t i = 0; i < count; i++)
        words[i] = reader->little_endian ? le32toh(words[i]) : be32toh(words[i]);
    return true;
}

static bool read_row(pnm_reader *reader, uint8_t *row, size_t count) {
    if (reader->floats)
        return read_float_row(reader, row, count);
    return (reader->ascii ? read_ascii_row : read_binary_row)(reader, row, count);
}

bool decode_pnm(FILE *file, image_builder *builder, stereo_error *cause) {
    pnm_reader reader = {.file = file, .cause = cause};
    if (!read_header(&reader, builder))
        return false;
    const stereo_image *picture = builder->found.image;
    size_t count = (size_t)picture->width * (size_t)builder->found.channels;
    uint8_t *row = calloc(count, (size_t)builder->found.sample_bytes);
    if (!row)
        return fail_for_memory(builder, cause);
    bool done = true;
    for (int y = 0; done && y < picture->height; y++) {
        done = read_row(&reader, row, count);
        if (done) /* a PFM starts with its bottom row */
            builder_put_row(builder, reader.floats ? picture->height - 1 - y : y, row);
    }
    free(row);
    return done;
}
