/* How maps are stored: the formats, and the rule from a stored value to disparity or depth. */
#ifndef STEREO_IO_MAPS_ENCODING_H
#define STEREO_IO_MAPS_ENCODING_H

#include "io/image/image_file.h"
#include "io/image/raster.h"

#define KITTI_SCALE 256
#define NPY_FORMULA "disparity = value; NaN is invalid"
#define DEPTH_PNG_FORMULA "millimetres = value; value 0 is invalid"
#define DEPTH_PNG_LIMIT 65.535 /* metres */

typedef enum map_format {
    MAP_PNG,
    MAP_PFM,
    MAP_TIFF,
    MAP_NPY
} map_format;

/* The format that the path's ending asks for; PNG by default. */
map_format map_format_of(const char *path);

/* For any format but PNG. Fails with errno set. */
bool write_floats(map_format format, FILE *file, const raster *rows);

static const stereo_encoding FLOAT_ENCODING = {sizeof(stereo_encoding), 1, 0, FLOAT_FORMULA};

/* For disparity as integers, where value 0 is invalid. */
stereo_encoding integer_encoding(int scale, int offset);

/* Fails unless the formula is one that integer_encoding makes. */
bool integer_encoding_parse(const char *formula, stereo_encoding *encoding);

/* KITTI's encoding if the range fits it, else the finest 16-bit one that does. */
stereo_encoding encoding_for_range(const stereo_params *params);

static inline bool is_kitti_encoding(stereo_encoding encoding) {
    return encoding.scale == KITTI_SCALE && encoding.offset == 0;
}

/* The stored value of a fixed-point disparity; 0 if it is invalid or does not fit. */
static inline uint16_t encode_disparity(int scale, int offset, int16_t fixed) {
    const int value = fixed * (scale / STEREO_FIXED_SCALE) - offset * scale;
    if (fixed == STEREO_FIXED_INVALID || value < 0 || value > UINT16_MAX)
        return 0;
    return (uint16_t)(value ? value : 1); /* as KITTI keeps a disparity of 0 valid */
}

/* Millimetres; 0 if the depth is unknown or does not fit. */
static inline uint16_t encode_depth(double metres) {
    if (!(metres < DEPTH_PNG_LIMIT))
        return 0;
    const uint16_t value = (uint16_t)(1000 * metres + 0.5);
    return value ? value : 1;
}

/* For depth as floats. `params` may be NULL, or from a program that is older than the field. */
static inline const char *depth_formula(const stereo_params *params) {
    return params && params->size > offsetof(stereo_params, unknown_depth) &&
                   params->unknown_depth == STEREO_UNKNOWN_NAN
               ? DEPTH_NAN_FORMULA
               : DEPTH_FORMULA;
}

#endif
