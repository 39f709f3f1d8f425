#include "api/processor/mask.h"

#include <math.h>
#include <string.h>

#include "api/processor/map_line.h"
#include "api/processor/pixels.h"
#include "core/error.h"
#include "geometry/rig.h"

static bool is_set(const stereo_image *image, const void *row, int index) {
    if (image->sample == STEREO_SAMPLE_UINT8)
        return ((const uint8_t *)row)[index];
    if (image->sample == STEREO_SAMPLE_UINT16)
        return ((const uint16_t *)row)[index];
    const float value = ((const float *)row)[index];
    return value > 0 || value < 0; /* so that NaN masks too */
}

/* 255 where a pixel is not black, and 0 elsewhere. */
static void binarise_row(const stereo_image *image, int y, uint8_t *restrict out) {
    const uint8_t *row = image_row(image, y);
    const int width = image->width, channels = image_channels(image);
    if (image->sample == STEREO_SAMPLE_UINT8 && channels == 1) {
        for (int x = 0; x < width; x++)
            out[x] = row[x] ? UINT8_MAX : 0;
        return;
    }
    for (int x = 0; x < width; x++) {
        out[x] = 0;
        for (int channel = 0; channel < min_int(channels, 3); channel++)
            out[x] |= is_set(image, row, x * channels + channel) ? UINT8_MAX : 0;
    }
}

static bool has_missing_data(const stereo_image *view) {
    for (int y = 0; view->sample == STEREO_SAMPLE_FLOAT && y < view->height; y++) {
        const float *row = image_row(view, y);
        for (int i = 0, count = image_row_samples(view); i < count; i++)
            if (isnan(row[i]))
                return true;
    }
    return false;
}

static void clear_missing_data(const stereo_image *view, int y, uint8_t *out) {
    const float *row = image_row(view, y);
    const int channels = image_channels(view);
    for (int x = 0; x < view->width; x++)
        for (int channel = 0; channel < min_int(channels, 3); channel++)
            if (isnan(row[x * channels + channel]))
                out[x] = 0;
}

/* Resampling leaves 255 only where all that it drew on was 255. `out` may be the image's memory. */
static void keep_whole_pixels(const stereo_image *image, uint8_t *out) {
    const int width = image->width;
    for (int y = 0; y < image->height; y++, out += width) {
        const uint8_t *row = image_row(image, y);
        for (int x = 0; x < width; x++)
            out[x] = row[x] == UINT8_MAX;
    }
}

static stereo_status accept_mask(const stereo_image *given, extent size, stereo_image *mask,
                                 stereo_error *error) {
    const stereo_status status = accept_image("mask", given, mask, error);
    if (status || (mask->width == size.width && mask->height == size.height))
        return status;
    return FAIL(error, STEREO_ERROR_PAIR,
                "the mask is %dx%d and the left image is %dx%d; give a mask of that size",
                mask->width, mask->height, size.width, size.height);
}

stereo_status mask_prepare(mask_buffers *self, const stereo_image *given, const stereo_image *view,
                           mask_path path, const uint8_t **result, stereo_error *error) {
    *result = NULL;
    const bool has_gaps = has_missing_data(view);
    stereo_image mask = *view;
    stereo_status status = given ? accept_mask(given, path.input_size, &mask, error) : STEREO_OK;
    if (status || (!given && !has_gaps))
        return status;
    uint8_t *binary = buffer_reserve(&self->binary, image_area(&mask), 1, NULL);
    if (!binary)
        return out_of_memory(error);
    for (int y = 0; y < mask.height; y++) {
        uint8_t *row = binary + (size_t)y * mask.width;
        if (given)
            binarise_row(&mask, y, row);
        else
            memset(row, UINT8_MAX, (size_t)mask.width);
        if (has_gaps)
            clear_missing_data(view, y, row);
    }
    mask = packed_image(&mask, STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8, binary);
    if (!resize_image(path.resizing, &mask, &self->shrunken, NULL))
        return out_of_memory(error);

    const stereo_image raw = mask;
    if (path.rig) {
        mask.width = path.rig->info.width;
        mask.height = path.rig->info.height;
    }
    uint8_t *on_map = buffer_reserve(&self->on_map, image_area(&mask), 1, path.owner);
    if (!on_map)
        return out_of_memory(error);
    if (path.rig) {
        mask = packed_image(&mask, STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8, on_map);
        status = stereo_rectify(path.rig, path.camera, 1, raw.pixels, raw.stride, on_map, 0, error);
    }
    keep_whole_pixels(&mask, on_map);
    *result = on_map;
    return status;
}

void mask_by_partners(const stereo_config *config, const uint8_t *right_mask,
                      const stereo_frame *frame) {
    for (int y = 0, height = shape_of_views(config).size.height; y < height; y++) {
        const map_line line = line_of(config, y);
        for (int x = 0; x < line.length; x++) {
            const size_t index = index_of(line, x);
            const float disparity = load_disparity(frame->disparity, line.format, index);
            if (!isfinite(disparity))
                continue;
            const int partner = clamp_int(x - nearest_pixel(disparity), 0, line.length - 1);
            if (right_mask[index_of(line, partner)])
                continue;
            store_disparity(frame->disparity, line.format, index, INFINITY);
            if (frame->confidence)
                frame->confidence[index] = 0;
        }
    }
}

void mask_buffers_free(mask_buffers *self) {
    buffer_free(&self->binary);
    buffer_free(&self->shrunken);
    buffer_free(&self->on_map);
}
