/* Reading a disparity map, ours or another program's. */
#include <math.h>
#include <string.h>

#include <stereo/score.h>

#include "io/arguments.h"
#include "io/image/image_file.h"
#include "io/log.h"
#include "io/maps/encoding.h"

enum {
    SUSPECT_ZEROS = 1000 /* one pixel in so many, in a truth that marks nothing as unknown */
};

static bool has_colour(const stereo_image *stored) {
    const size_t bytes = image_sample_bytes(stored);
    const size_t count = stored->layout == STEREO_LAYOUT_RGB ? image_pixels(stored) : 0;
    const uint8_t *pixel = stored->pixels;
    for (size_t i = 0; i < count; i++, pixel += 3 * bytes)
        if (memcmp(pixel, pixel + bytes, 2 * bytes) != 0)
            return true;
    return false;
}

static stereo_status choose_encoding(const stereo_map_request *request, const image_file *stored,
                                     stereo_encoding *encoding, stereo_error *error) {
    const char *scale_option = request->is_truth ? "--truth-scale" : "--estimate-scale";
    const bool floats = stored->image->sample == STEREO_SAMPLE_FLOAT;
    if (has_colour(stored->image))
        return FAIL(error, STEREO_ERROR_READ,
                    "cannot read %s: it is a colour picture, as a preview is; give the file that "
                    "holds the numbers",
                    request->path);
    *encoding = FLOAT_ENCODING;
    if (*stored->formula && (floats || !integer_encoding_parse(stored->formula, encoding)))
        return FAIL(error, STEREO_ERROR_READ,
                    "%s says '%s', which is no formula for disparity; give a disparity map",
                    request->path, stored->formula);
    if (*stored->formula || floats) {
        if (!request->scale || request->scale == encoding->scale)
            return STEREO_OK;
        return FAIL(error, STEREO_ERROR_READ, "%s has a scale of its own (%s); leave %s out",
                    request->path, encoding->formula, scale_option);
    }
    if (!request->scale && stored->image->sample == STEREO_SAMPLE_UINT8)
        return FAIL(error, STEREO_ERROR_READ,
                    "%s has 8 bits and does not say how many of its steps make a pixel; give that "
                    "with %s, such as 16 for Tsukuba or 4 for Middlebury 2003",
                    request->path, scale_option);
    *encoding = integer_encoding(request->scale ? request->scale : KITTI_SCALE, 0);
    return STEREO_OK;
}

static void decode_integers(const stereo_image *stored, const stereo_encoding *encoding,
                            float *values) {
    const size_t channels = (size_t)image_channels(stored);
    for (size_t i = 0, count = image_pixels(stored); i < count; i++) {
        const int value = stored->sample == STEREO_SAMPLE_UINT8
                              ? ((const uint8_t *)stored->pixels)[i * channels]
                              : ((const uint16_t *)stored->pixels)[i * channels];
        values[i] =
            value ? (float)value / (float)encoding->scale + (float)encoding->offset : INFINITY;
    }
}

static void decode_floats(const stereo_map_request *request, const stereo_image *stored,
                          const stereo_log *log, float *values) {
    const size_t count = image_pixels(stored);
    size_t zeros = 0, unknown = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = ((const float *)stored->pixels)[i];
        const bool known = isfinite(value) && !(value == 0 && request->zero_unknown);
        values[i] = known ? value : INFINITY;
        zeros += value == 0;
        unknown += !known;
    }
    if (request->is_truth && !unknown && zeros > count / SUSPECT_ZEROS)
        log_warning(
            log,
            "%s marks no pixel as unknown, but %zu of its %zu are exactly 0 and are scored; "
            "if 0 means unknown there, add --truth-zero-unknown",
            request->path, zeros, count);
}

static stereo_status decode_map(const stereo_map_request *request, const stereo_image *stored,
                                const stereo_log *log, stereo_encoding *encoding,
                                stereo_image **map, stereo_error *error) {
    *map = image_create(stored->width, stored->height, STEREO_LAYOUT_GREY, STEREO_SAMPLE_FLOAT);
    if (!*map)
        return out_of_memory(error);
    if (stored->sample != STEREO_SAMPLE_FLOAT) {
        decode_integers(stored, encoding, image_row(*map, 0));
        return STEREO_OK;
    }
    decode_floats(request, stored, log, image_row(*map, 0));
    if (request->zero_unknown)
        *encoding = (stereo_encoding){.scale = 1,
                                      .formula = "disparity = value; 0 and +infinity are invalid"};
    return STEREO_OK;
}

stereo_status stereo_map_load(const stereo_map_request *request, const stereo_log *log,
                              stereo_image **map, stereo_encoding *encoding, stereo_error *error) {
    if (!map)
        return missing_argument("place for the map", error);
    *map = NULL;
    stereo_map_request wanted;
    if (accept_struct("stereo_map_request", request, &wanted, sizeof wanted, error) ||
        check_range("the scale", wanted.scale, 0, UINT16_MAX, error) ||
        (encoding && check_struct("stereo_encoding", encoding, error)))
        return STEREO_ERROR_ARGUMENT;
    image_file stored;
    stereo_encoding applied;
    stereo_status status = image_file_read(wanted.path, READ_MAP, log, &stored, error);
    if (!status)
        status = choose_encoding(&wanted, &stored, &applied, error);
    if (!status)
        status = decode_map(&wanted, stored.image, log, &applied, map, error);
    if (!status && encoding)
        return_struct(&applied, sizeof applied, encoding);
    stereo_image_free(stored.image);
    return status;
}
