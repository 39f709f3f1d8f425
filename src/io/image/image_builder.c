#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/image/decoder.h"

/* BT.601. The weights add up to 1 << 15, so equal channels give their own value. */
static uint32_t luma(uint32_t red, uint32_t green, uint32_t blue) {
    return (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}

static uint32_t wide_sample(const uint8_t *samples, int index) {
    return (uint32_t)samples[2 * index] << 8 | samples[2 * index + 1];
}

static bool holds_8_bit_values(const uint8_t *samples, int count) {
    for (int i = 0; i < count; i++)
        if (samples[2 * i] != samples[2 * i + 1])
            return false;
    return true;
}

static void put_narrow_row(const image_builder *builder, uint8_t *grey, const uint8_t *samples) {
    int width = builder->picture->width;
    if (builder->channels == 1) {
        memcpy(grey, samples, (size_t)width);
        return;
    }
    for (int x = 0; x < width; x++)
        grey[x] = (uint8_t)luma(samples[3 * x], samples[3 * x + 1], samples[3 * x + 2]);
}

static void put_wide_row(image_builder *builder, uint16_t *grey, const uint8_t *samples) {
    int width = builder->picture->width;
    if (!holds_8_bit_values(samples, width * builder->channels))
        builder->exceeds_8_bit = true;
    for (int x = 0; x < width; x++) {
        const uint8_t *pixel = samples + 2 * builder->channels * x;
        if (builder->channels == 1)
            grey[x] = (uint16_t)wide_sample(pixel, 0);
        else if (builder->exceeds_8_bit)
            grey[x] =
                (uint16_t)luma(wide_sample(pixel, 0), wide_sample(pixel, 1), wide_sample(pixel, 2));
        else /* round exactly as the same picture does in an 8-bit file */
            grey[x] = (uint16_t)(257 * luma(pixel[0], pixel[2], pixel[4]));
    }
}

static void put_rgb_row(image *picture, size_t start, const uint8_t *samples) {
    int count = 3 * picture->width;
    if (picture->sample_bytes == 1) {
        memcpy((uint8_t *)picture->rgb + start, samples, (size_t)count);
        return;
    }
    for (int i = 0; i < count; i++)
        ((uint16_t *)picture->rgb)[start + i] = (uint16_t)wide_sample(samples, i);
}

static bool channels_differ(const image *picture, const uint8_t *samples) {
    size_t bytes = (size_t)picture->sample_bytes;
    for (int x = 0; x < picture->width; x++, samples += 3 * bytes)
        if (memcmp(samples, samples + bytes, 2 * bytes) != 0)
            return true;
    return false;
}

bool builder_begin(image_builder *builder, uint64_t width, uint64_t height, int channels,
                   int sample_bytes, stereo_error *cause) {
    if (width == 0 || height == 0)
        return FAIL(cause, false, "its header gives a width or height of 0; save it again");
    if (width > STEREO_MAX_SIDE || height > STEREO_MAX_SIDE || width * height > STEREO_MAX_PIXELS)
        return FAIL(cause, false,
                    "its header claims %" PRIu64 "x%" PRIu64 " pixels, which is too large: the "
                    "limit is %d a side and %d megapixels; crop or shrink the image",
                    width, height, STEREO_MAX_SIDE, STEREO_MAX_PIXELS / 1000000);
    if (sample_bytes == sizeof(float) && builder->content != IMAGE_DATA)
        return FAIL(cause, false,
                    "it holds floating-point numbers, as a disparity map does; give a picture of "
                    "8 or 16 bits");
    if (sample_bytes == sizeof(float) && channels != 1)
        return FAIL(cause, false, "it has %d channels of floats; save the map with one", channels);
    image *picture = builder->picture;
    *picture = (image){.width = (int)width, .height = (int)height, .sample_bytes = sample_bytes};
    builder->channels = channels;
    bool keeps_rgb = builder->content == IMAGE_GREY_AND_RGB && channels == 3;
    picture->grey = malloc(image_pixels(picture) * (size_t)sample_bytes);
    if (keeps_rgb)
        picture->rgb = malloc(image_pixels(picture) * 3 * (size_t)sample_bytes);
    if (!picture->grey || (keeps_rgb && !picture->rgb))
        return FAIL(cause, false, CAUSE_NO_MEMORY);
    return true;
}

void builder_put_row(image_builder *builder, int y, const uint8_t *samples) {
    image *picture = builder->picture;
    size_t start = (size_t)y * (size_t)picture->width;
    if (picture->sample_bytes == 1)
        put_narrow_row(builder, (uint8_t *)picture->grey + start, samples);
    else if (picture->sample_bytes == 2)
        put_wide_row(builder, (uint16_t *)picture->grey + start, samples);
    else
        memcpy((float *)picture->grey + start, samples, (size_t)picture->width * sizeof(float));
    if (builder->content == IMAGE_DATA && builder->channels == 3)
        builder->has_colour |= channels_differ(picture, samples);
    if (picture->rgb)
        put_rgb_row(picture, 3 * start, samples);
}

void builder_end(image_builder *builder) {
    if (builder->picture->sample_bytes == 2 && !builder->exceeds_8_bit &&
        builder->content != IMAGE_DATA)
        image_narrow(builder->picture, 16);
}
