#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "io/disparity_file.h"

static void encode_row(const int16_t *values, int width, const png_encoding *encoding,
                       uint8_t *row) {
    int factor = encoding->scale / STEREO_FIXED_SCALE, base = encoding->offset * encoding->scale;
    for (int x = 0; x < width; x++) {
        int value = values[x] * factor - base;
        value = value < 1 ? 1 : value; /* as KITTI keeps a disparity of 0 valid */
        value = values[x] == STEREO_FIXED_INVALID ? 0 : value;
        row[2 * x] = (uint8_t)(value >> 8);
        row[2 * x + 1] = (uint8_t)value;
    }
}

/* Only writing and allocating can fail, and errno says why. */
static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void write_picture(png_structp png, png_infop info, const disparity_map *map, uint8_t *row) {
    png_encoding encoding = png_encoding_for(map);
    png_set_IHDR(png, info, (png_uint_32)map->width, (png_uint_32)map->height, 16,
                 PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_text text = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = FORMULA_KEYWORD, .text = encoding.formula};
    png_set_text(png, info, &text, 1);
    /* Differences from the left neighbour are mostly runs of 0: searching further gains little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (int y = 0; y < map->height; y++) {
        encode_row(map->values + (size_t)y * (size_t)map->width, map->width, &encoding, row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
}

static bool write_guarded(png_structp png, png_infop info, const disparity_map *map, uint8_t *row) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_picture(png, info, map, row);
    return true;
}

bool write_disparity_png(output_file *file, const disparity_map *map, stereo_error *error) {
    uint8_t *row = malloc(2 * (size_t)map->width);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file->stream);
    bool done = (row && info && write_guarded(png, info, map, row)) || output_failure(file, error);
    png_destroy_write_struct(&png, &info);
    free(row);
    return done;
}
