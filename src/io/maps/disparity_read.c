#include "io/maps/disparity_read.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/maps/disparity_file.h"

static bool holds_floats(const image *stored) {
    return stored->sample_bytes == sizeof(float);
}

static bool choose_encoding(const disparity_source *source, const image *stored,
                            png_encoding *encoding, stereo_error *error) {
    if (*stored->formula && !png_encoding_parse(stored->formula, encoding))
        return FAIL(error, false,
                    "%s says '%s', which is no formula for disparity; give a disparity map",
                    source->path, stored->formula);
    if (*stored->formula || holds_floats(stored)) {
        if (holds_floats(stored))
            *encoding = (png_encoding){.scale = 1, .formula = FLOAT_FORMULA};
        return !source->scale || source->scale == encoding->scale ||
               FAIL(error, false, "%s has a scale of its own (%s); leave %s out", source->path,
                    encoding->formula, source->scale_option);
    }
    if (!source->scale && stored->sample_bytes == 1)
        return FAIL(error, false,
                    "%s has 8 bits and does not say how many of its steps make a pixel; give that "
                    "with %s, such as 16 for Tsukuba or 4 for Middlebury 2003",
                    source->path, source->scale_option);
    *encoding = png_encoding_of(source->scale ? source->scale : KITTI_SCALE, 0);
    return true;
}

static float decode_sample(const image *stored, size_t index, const png_encoding *encoding) {
    if (holds_floats(stored)) {
        float value = ((const float *)stored->grey)[index];
        return isfinite(value) ? value : INFINITY;
    }
    int value = stored->sample_bytes == 1 ? ((const uint8_t *)stored->grey)[index]
                                          : ((const uint16_t *)stored->grey)[index];
    return value ? (float)value / (float)encoding->scale + (float)encoding->offset : INFINITY;
}

static bool decode_map(disparity_source *source, const image *stored, float_map *map,
                       stereo_error *error) {
    png_encoding encoding;
    if (!choose_encoding(source, stored, &encoding, error))
        return false;
    memcpy(source->formula, encoding.formula, sizeof source->formula);
    *map = (float_map){stored->width, stored->height, calloc(image_pixels(stored), sizeof(float))};
    if (!map->values)
        return FAIL(error, false, "there is not enough memory for %s; use a smaller map",
                    source->path);
    for (size_t i = 0, count = image_pixels(stored); i < count; i++)
        map->values[i] = decode_sample(stored, i, &encoding);
    return true;
}

bool disparity_read(disparity_source *source, float_map *map, stereo_error *error) {
    *map = (float_map){0};
    image stored;
    bool done = image_read(source->path, IMAGE_DATA, &stored, error) &&
                decode_map(source, &stored, map, error);
    image_free(&stored);
    return done;
}
