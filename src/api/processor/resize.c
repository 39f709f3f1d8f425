#include "api/processor/resize.h"

#include <string.h>

#include "api/processor/pixels.h"
#include "core/error.h"
#include "core/rectangle.h"

enum {
    BLOCKS_AT_ONCE = 128,
    MAX_CHANNELS = 4
};

stereo_status choose_resizing(const stereo_params *params, extent size, resizing *chosen,
                              stereo_error *error) {
    const stereo_rectangle crop = rectangle_or_whole(params->crop, size);
    const int factor = max_int(params->downscale, 1);
    if (!rectangle_fits(crop, size))
        return FAIL(error, STEREO_ERROR_PAIR,
                    "the crop " RECTANGLE_FORMAT " leaves the %dx%d images; give a part of one "
                    "view, in its full-size pixels",
                    RECTANGLE_VALUES(crop), size.width, size.height);
    if (min_int(crop.width, crop.height) < factor)
        return FAIL(error, STEREO_ERROR_PAIR,
                    "a downscale of %d leaves nothing of %dx%d pixels; lower it", factor,
                    crop.width, crop.height);
    *chosen = (resizing){
        factor, {crop.width / factor, crop.height / factor, crop.x / factor, crop.y / factor}};
    return STEREO_OK;
}

/* The rounded means of `count` blocks in a row. Inlined, so that constant arguments vectorise. */
__attribute__((always_inline)) static inline void average_blocks(const uint8_t *rows, size_t stride,
                                                                 int factor, int channels,
                                                                 int count, uint8_t *restrict out) {
    uint16_t sums[BLOCKS_AT_ONCE * STEREO_MAX_DOWNSCALE * MAX_CHANNELS];
    const int samples = count * factor * channels;
    memset(sums, 0, samples * sizeof *sums);
    for (int y = 0; y < factor; y++, rows += stride)
        for (int i = 0; i < samples; i++)
            sums[i] += rows[i];
    const unsigned area = factor * factor;
    for (int block = 0; block < count; block++)
        for (int channel = 0; channel < channels; channel++) {
            uint16_t sum = area / 2;
            for (int x = 0; x < factor; x++)
                sum += sums[(block * factor + x) * channels + channel];
            *out++ = (uint8_t)(sum / area);
        }
}

bool resize_image(resizing how, stereo_image *image, reusable_buffer *memory,
                  stereo_matcher *owner) {
    const int channels = image_channels(image), factor = how.factor;
    const size_t block_bytes = (size_t)factor * channels;
    image->pixels =
        (const uint8_t *)image_row(image, how.window.y * factor) + how.window.x * block_bytes;
    image->width = how.window.width;
    image->height = how.window.height;
    if (factor == 1)
        return true;
    uint8_t *const shrunk = buffer_reserve(memory, image_area(image), channels, owner);
    if (!shrunk)
        return false;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x += BLOCKS_AT_ONCE) {
            const uint8_t *rows = (const uint8_t *)image_row(image, y * factor) + x * block_bytes;
            uint8_t *out = shrunk + ((size_t)y * image->width + x) * channels;
            const int count = min_int(image->width - x, BLOCKS_AT_ONCE);
            if (factor == 2 && channels == 1)
                average_blocks(rows, image->stride, 2, 1, count, out);
            else
                average_blocks(rows, image->stride, factor, channels, count, out);
        }
    *image = packed_image(image, image->layout, image->sample, shrunk);
    return true;
}
