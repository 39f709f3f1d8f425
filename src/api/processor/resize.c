#include "api/processor/resize.h"

#include "api/processor/pixels.h"
#include "core/block_means.h"
#include "core/error.h"
#include "core/rectangle.h"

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
            const extent size = {count * factor, factor};
            if (factor == 2 && channels == 1)
                average_blocks(rows, image->stride, size, 2, 1, count, false, out);
            else
                average_blocks(rows, image->stride, size, factor, channels, count, false, out);
        }
    *image = packed_image(image, image->layout, image->sample, shrunk);
    return true;
}
