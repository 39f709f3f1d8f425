#include "io/maps/disparity_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/image/raster.h"

disparity_format disparity_format_of(const char *path) {
    if (path_has_ending(path, ".png"))
        return DISPARITY_FORMAT_PNG;
    if (path_has_ending(path, ".tif") || path_has_ending(path, ".tiff"))
        return DISPARITY_FORMAT_TIFF;
    return path_has_ending(path, ".pfm") ? DISPARITY_FORMAT_PFM : DISPARITY_FORMAT_UNKNOWN;
}

static void fill_floats(const raster *self, int y, void *row) {
    const disparity_map *map = self->source;
    const int16_t *values = map->values + (size_t)y * (size_t)map->width;
    for (int x = 0; x < map->width; x++)
        ((float *)row)[x] =
            values[x] == STEREO_FIXED_INVALID ? INFINITY : (float)values[x] / STEREO_FIXED_SCALE;
}

typedef struct encoded_map {
    const int16_t *values;
    png_encoding encoding;
} encoded_map;

static void fill_encoded(const raster *self, int y, void *row) {
    const encoded_map *map = self->source;
    const int width = self->width;
    const png_encoding encoding = map->encoding;
    const int16_t *values = map->values + (size_t)y * (size_t)width;
    for (int x = 0; x < width; x++)
        put_png_sample(row, x, png_encode_value(encoding, values[x]));
}

bool disparity_write(output_file *file, const disparity_map *map, stereo_error *error) {
    disparity_format format = disparity_format_of(file->path);
    if (format != DISPARITY_FORMAT_PNG) {
        raster rows = {map->width, map->height, map, fill_floats, FORMULA_KEYWORD, FLOAT_FORMULA};
        return (format == DISPARITY_FORMAT_PFM ? write_pfm : write_tiff)(file, &rows, error);
    }
    encoded_map encoded = {map->values, png_encoding_for(map)};
    raster rows = {map->width,   map->height,     &encoded,
                   fill_encoded, FORMULA_KEYWORD, encoded.encoding.formula};
    return write_png(file, &rows, SAMPLES_GREY16, error);
}

png_encoding png_encoding_of(int scale, int offset) {
    png_encoding encoding = {
        .scale = scale, .offset = offset, .is_kitti = scale == KITTI_SCALE && offset == 0};
    snprintf(encoding.formula, sizeof encoding.formula,
             "disparity = value / %d %c %d; value 0 is invalid", scale, offset < 0 ? '-' : '+',
             abs(offset));
    return encoding;
}

bool png_encoding_parse(const char *formula, png_encoding *encoding) {
    int scale, offset;
    char sign;
    if (sscanf(formula, "disparity = value / %5d %c %5d", &scale, &sign, &offset) != 3 || scale < 1)
        return false;
    *encoding = png_encoding_of(scale, sign == '-' ? -offset : offset);
    return strcmp(encoding->formula, formula) == 0;
}

png_encoding png_encoding_for(const disparity_map *map) {
    /* Below 0, the offset keeps every valid value clear of the invalid one. */
    int scale = KITTI_SCALE, offset = map->lowest < 0 ? map->lowest - 1 : 0;
    while ((map->highest - offset + 1) * scale > UINT16_MAX + 1)
        scale /= 2;
    return png_encoding_of(scale, offset);
}
