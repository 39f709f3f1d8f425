#include "io/disparity_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

disparity_format disparity_format_of(const char *path) {
    if (path_has_ending(path, ".png"))
        return DISPARITY_FORMAT_PNG;
    if (path_has_ending(path, ".tif") || path_has_ending(path, ".tiff"))
        return DISPARITY_FORMAT_TIFF;
    return path_has_ending(path, ".pfm") ? DISPARITY_FORMAT_PFM : DISPARITY_FORMAT_UNKNOWN;
}

bool disparity_write(output_file *file, const disparity_map *map, stereo_error *error) {
    switch (disparity_format_of(file->path)) {
    case DISPARITY_FORMAT_PFM:
        return write_disparity_pfm(file, map, error);
    case DISPARITY_FORMAT_TIFF:
        return write_disparity_tiff(file, map, error);
    default:
        return write_disparity_png(file, map, error);
    }
}

void disparity_float_row(const disparity_map *map, int y, float *row) {
    const int16_t *values = map->values + (size_t)y * (size_t)map->width;
    for (int x = 0; x < map->width; x++)
        row[x] =
            values[x] == STEREO_FIXED_INVALID ? INFINITY : (float)values[x] / STEREO_FIXED_SCALE;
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
