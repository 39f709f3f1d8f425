/* Writing a disparity map as data. */
#ifndef STEREO_IO_MAPS_DISPARITY_FILE_H
#define STEREO_IO_MAPS_DISPARITY_FILE_H

#include "io/image/image.h"
#include "io/output.h"

/* A result in STEREO_OUTPUT_FIXED16, with packed rows. */
typedef struct disparity_map {
    int width, height;
    int lowest, highest; /* the ends of the range that was searched */
    int16_t *values;
    uint8_t *confidence; /* NULL, or the end of the block that `values` begins */
} disparity_map;

static inline size_t disparity_pixels(const disparity_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

typedef enum disparity_format {
    DISPARITY_FORMAT_UNKNOWN,
    DISPARITY_FORMAT_PNG,
    DISPARITY_FORMAT_PFM,
    DISPARITY_FORMAT_TIFF
} disparity_format;

/* The format that the path's ending asks for. */
disparity_format disparity_format_of(const char *path);

/* Writes the format that the file's ending asks for. */
bool disparity_write(output_file *file, const disparity_map *map, stereo_error *error);

#define FLOAT_FORMULA "disparity = value; +infinity is invalid"

#define KITTI_SCALE 256
#define FORMULA_KEYWORD "Disparity"
#define DEPTH_KEYWORD "Depth"

/* In a PNG, disparity = value / scale + offset, and value 0 is invalid. */
typedef struct png_encoding {
    int scale, offset;
    bool is_kitti;
    char formula[FORMULA_BYTES]; /* that rule as the text chunk states it */
} png_encoding;

png_encoding png_encoding_of(int scale, int offset);

/* Fails unless the formula is one that png_encoding_of makes. */
bool png_encoding_parse(const char *formula, png_encoding *encoding);

/* KITTI's encoding if the map's range fits it, else the finest one that does. */
png_encoding png_encoding_for(const disparity_map *map);

static inline uint16_t png_encode_value(png_encoding encoding, int16_t fixed) {
    int value = fixed * (encoding.scale / STEREO_FIXED_SCALE) - encoding.offset * encoding.scale;
    value = value < 1 ? 1 : value; /* as KITTI keeps a disparity of 0 valid */
    return (uint16_t)(fixed == STEREO_FIXED_INVALID ? 0 : value);
}

#endif
