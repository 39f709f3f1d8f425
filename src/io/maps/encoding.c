#include "io/maps/encoding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/arguments.h"
#include "io/path.h"

map_format map_format_of(const char *path) {
    if (path_has_ending(path, ".tif .tiff"))
        return MAP_TIFF;
    if (path_has_ending(path, ".npy"))
        return MAP_NPY;
    return path_has_ending(path, ".pfm") ? MAP_PFM : MAP_PNG;
}

bool write_floats(map_format format, FILE *file, const raster *rows) {
    if (format == MAP_NPY)
        return write_npy(file, rows);
    return (format == MAP_PFM ? write_pfm : write_tiff)(file, rows);
}

stereo_encoding integer_encoding(int scale, int offset) {
    stereo_encoding encoding = {.size = sizeof encoding, .scale = scale, .offset = offset};
    snprintf(encoding.formula, sizeof encoding.formula,
             "disparity = value / %d %c %d; value 0 is invalid", scale, offset < 0 ? '-' : '+',
             abs(offset));
    return encoding;
}

bool integer_encoding_parse(const char *formula, stereo_encoding *encoding) {
    int scale, offset;
    char sign;
    if (sscanf(formula, "disparity = value / %5d %c %5d", &scale, &sign, &offset) != 3 || scale < 1)
        return false;
    *encoding = integer_encoding(scale, sign == '-' ? -offset : offset);
    return strcmp(encoding->formula, formula) == 0;
}

stereo_encoding encoding_for_range(const stereo_params *params) {
    /* Below 0, the offset keeps every valid value clear of the invalid one. */
    const int offset = params->min_disparity < 0 ? params->min_disparity - 1 : 0;
    int scale = KITTI_SCALE;
    while ((params->min_disparity + params->disparities - offset) * scale > UINT16_MAX + 1)
        scale /= 2;
    return integer_encoding(scale, offset);
}

static stereo_encoding encoding_of_file(stereo_file_kind kind, const char *path,
                                        const stereo_params *params) {
    if (path && map_format_of(path) == MAP_NPY)
        return kind == STEREO_FILE_DEPTH
                   ? (stereo_encoding){.scale = 1, .formula = DEPTH_NAN_FORMULA}
                   : (stereo_encoding){.scale = 1, .formula = NPY_FORMULA};
    const bool floats = path && map_format_of(path) != MAP_PNG;
    if (kind == STEREO_FILE_DEPTH) {
        stereo_encoding depth = {.scale = floats ? 1 : 1000};
        snprintf(depth.formula, sizeof depth.formula, "%s",
                 floats ? depth_formula(params) : DEPTH_PNG_FORMULA);
        return depth;
    }
    if (floats)
        return FLOAT_ENCODING;
    if (!params || params->min_disparity == STEREO_AUTO || params->disparities == STEREO_AUTO)
        return integer_encoding(KITTI_SCALE, 0);
    return encoding_for_range(params);
}

void stereo_file_encoding(stereo_file_kind kind, const char *path, const stereo_params *params,
                          stereo_encoding *encoding) {
    if (check_struct("stereo_encoding", encoding, NULL))
        return;
    const stereo_encoding found = encoding_of_file(kind, path, params);
    return_struct(&found, sizeof found, encoding);
}
