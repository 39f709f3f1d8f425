/* Deflating takes longer than matching, and libpng does it on one thread. So this writes the chunks
 * itself, and deflates strips of rows side by side. Each strip ends on a byte, and together they
 * are one zlib stream. The strips depend on the image alone, and so does the file. */
#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/integer.h"
#include "io/image/raster.h"

enum {
    STRIPS_AT_ONCE = 4,
    MIN_STRIP_BYTES = 64 << 10, /* less does not repay a thread */
    MAX_STRIP_BYTES = 1 << 20,
    FLUSH_BYTES = 16, /* beyond deflateBound */
    MEMORY_LEVEL = 8, /* zlib's default */
    /* From the PNG specification. */
    COLOUR_TYPE_GREY = 0,
    COLOUR_TYPE_RGB = 2,
    FILTER_SUB = 1,
    MAX_TEXT_BYTES = 256
};

static const uint8_t SIGNATURE[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
static const uint8_t ZLIB_HEADER[] = {0x78, 0x01};

typedef struct strip {
    const raster *rows;
    int pixel_bytes, first_row, row_count;
    uint8_t *deflated; /* NULL for lack of memory */
    size_t deflated_bytes;
    uLong checksum; /* Adler-32, of the filtered rows */
} strip;

static size_t filtered_row_bytes(const strip *self) {
    return 1 + (size_t)self->rows->width * (size_t)self->pixel_bytes;
}

static void filter_row(const strip *self, const uint8_t *restrict row, uint8_t *restrict out) {
    const size_t step = (size_t)self->pixel_bytes, count = filtered_row_bytes(self) - 1;
    *out++ = FILTER_SUB;
    memcpy(out, row, step);
    for (size_t i = step; i < count; i++)
        out[i] = (uint8_t)(row[i] - row[i - step]);
}

/* The stream has room for all of them. `scratch` holds two rows. */
static void deflate_rows(strip *self, z_stream *stream, uint8_t *scratch) {
    const uInt bytes = (uInt)filtered_row_bytes(self);
    const int end = self->first_row + self->row_count;
    uint8_t *filtered = scratch + bytes;
    self->checksum = adler32(0, NULL, 0);
    for (int y = self->first_row; y < end; y++) {
        self->rows->fill_row(self->rows, y, scratch);
        filter_row(self, scratch, filtered);
        self->checksum = adler32(self->checksum, filtered, bytes);
        stream->next_in = filtered;
        stream->avail_in = bytes;
        deflate(stream, Z_NO_FLUSH);
    }
    deflate(stream, end == self->rows->height ? Z_FINISH : Z_SYNC_FLUSH);
    self->deflated_bytes = stream->total_out;
}

static void *deflate_strip(void *argument) {
    strip *self = argument;
    z_stream stream = {0};
    /* Differences from the left neighbour are mostly runs of 0: searching further gains little. */
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
        return NULL;
    const size_t row_bytes = filtered_row_bytes(self);
    const size_t room = deflateBound(&stream, row_bytes * (size_t)self->row_count) + FLUSH_BYTES;
    if ((self->deflated = malloc(room + 2 * row_bytes))) {
        stream.next_out = self->deflated;
        stream.avail_out = (uInt)room;
        deflate_rows(self, &stream, self->deflated + room);
    }
    deflateEnd(&stream);
    return NULL;
}

static void deflate_strips(strip *strips, int count) {
    pthread_t threads[STRIPS_AT_ONCE];
    int started = 0;
    while (started + 1 < count &&
           pthread_create(&threads[started], NULL, deflate_strip, &strips[started]) == 0)
        started++;
    for (int i = started; i < count; i++)
        deflate_strip(&strips[i]);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}

static bool write_chunk(FILE *file, const char type[4], const void *data, size_t bytes) {
    const uint32_t length = htonl((uint32_t)bytes);
    const uint32_t crc = htonl((uint32_t)crc32_z(crc32(0, (const Bytef *)type, 4), data, bytes));
    return fwrite(&length, sizeof length, 1, file) && fwrite(type, 4, 1, file) &&
           fwrite(data, 1, bytes, file) == bytes && fwrite(&crc, sizeof crc, 1, file);
}

static bool write_strip(FILE *file, const strip *done, uLong *checksum) {
    if (!done->deflated) {
        errno = ENOMEM;
        return false;
    }
    *checksum = adler32_combine(*checksum, done->checksum,
                                (z_off_t)filtered_row_bytes(done) * done->row_count);
    return write_chunk(file, "IDAT", done->deflated, done->deflated_bytes);
}

/* So that the strips are equal, and fill whole rounds. */
static int rows_in_a_strip(const strip *whole) {
    const int row_bytes = (int)filtered_row_bytes(whole), height = whole->rows->height;
    const int rounds = divide_up(height, STRIPS_AT_ONCE * (MAX_STRIP_BYTES / row_bytes));
    return max_int(divide_up(height, STRIPS_AT_ONCE * rounds), MIN_STRIP_BYTES / row_bytes);
}

static bool write_pixels(FILE *file, const raster *rows, int pixel_bytes) {
    strip next = {.rows = rows, .pixel_bytes = pixel_bytes};
    const int strip_rows = rows_in_a_strip(&next);
    uLong checksum = adler32(0, NULL, 0);
    bool done = write_chunk(file, "IDAT", ZLIB_HEADER, sizeof ZLIB_HEADER);
    while (done && next.first_row < rows->height) {
        strip strips[STRIPS_AT_ONCE];
        int count = 0;
        for (; count < STRIPS_AT_ONCE && next.first_row < rows->height; count++) {
            next.row_count = min_int(strip_rows, rows->height - next.first_row);
            strips[count] = next;
            next.first_row += next.row_count;
        }
        deflate_strips(strips, count);
        for (int i = 0; i < count; i++) {
            done = done && write_strip(file, &strips[i], &checksum);
            free(strips[i].deflated);
        }
    }
    const uint32_t trailer = htonl((uint32_t)checksum);
    return done && write_chunk(file, "IDAT", &trailer, sizeof trailer);
}

static bool write_header(FILE *file, const raster *rows, png_samples samples) {
    const uint32_t size[] = {htonl((uint32_t)rows->width), htonl((uint32_t)rows->height)};
    uint8_t fields[13] = {[8] = samples == SAMPLES_GREY16 ? 16 : 8,
                          [9] = samples == SAMPLES_RGB8 ? COLOUR_TYPE_RGB : COLOUR_TYPE_GREY};
    memcpy(fields, size, sizeof size);
    return fwrite(SIGNATURE, sizeof SIGNATURE, 1, file) &&
           write_chunk(file, "IHDR", fields, sizeof fields);
}

static bool write_formula(FILE *file, const raster *rows) {
    char text[MAX_TEXT_BYTES];
    const int bytes = snprintf(text, sizeof text, "%s%c%s", rows->keyword, 0, rows->formula);
    return write_chunk(file, "tEXt", text, (size_t)bytes);
}

bool write_png(FILE *file, const raster *rows, png_samples samples) {
    static const int PIXEL_BYTES[] = {
        [SAMPLES_GREY8] = 1, [SAMPLES_GREY16] = 2, [SAMPLES_RGB8] = 3};
    return write_header(file, rows, samples) && (!rows->formula || write_formula(file, rows)) &&
           write_pixels(file, rows, PIXEL_BYTES[samples]) && write_chunk(file, "IEND", "", 0);
}

static void copy_row(const raster *self, int y, void *row) {
    memcpy(row, image_row(self->source, y), image_row_bytes(self->source));
}

bool write_png_picture(FILE *file, const stereo_image *picture) {
    const raster rows = {picture->width, picture->height, picture, .fill_row = copy_row};
    return write_png(file, &rows, image_channels(picture) == 3 ? SAMPLES_RGB8 : SAMPLES_GREY8);
}
