#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "io/image/raster.h"

/* Only writing and allocating can fail, and errno says why. */
static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void write_picture(png_structp png, png_infop info, const raster *rows, png_samples samples,
                          uint8_t *row) {
    png_set_IHDR(png, info, (png_uint_32)rows->width, (png_uint_32)rows->height,
                 samples == SAMPLES_GREY16 ? 16 : 8,
                 samples == SAMPLES_RGB8 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                     .key = (char *)rows->keyword,
                     .text = (char *)rows->formula};
    png_set_text(png, info, &text, rows->formula ? 1 : 0);
    /* Differences from the left neighbour are mostly runs of 0: searching further gains little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (int y = 0; y < rows->height; y++) {
        rows->fill_row(rows, y, row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
}

static bool write_guarded(png_structp png, png_infop info, const raster *rows, png_samples samples,
                          uint8_t *row) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_picture(png, info, rows, samples, row);
    return true;
}

bool write_png(FILE *file, const raster *rows, png_samples samples) {
    uint8_t *row = malloc(3 * (size_t)rows->width);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool done = row && info && write_guarded(png, info, rows, samples, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    return done;
}

static void copy_row(const raster *self, int y, void *row) {
    memcpy(row, image_row(self->source, y), image_row_bytes(self->source));
}

bool write_png_picture(FILE *file, const stereo_image *picture) {
    const raster rows = {picture->width, picture->height, picture, .fill_row = copy_row};
    return write_png(file, &rows, image_channels(picture) == 3 ? SAMPLES_RGB8 : SAMPLES_GREY8);
}
