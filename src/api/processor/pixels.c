#include "api/processor/pixels.h"

#include "api/arguments.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/specialised.h"

stereo_status accept_image(const char *name, const stereo_image *given, stereo_image *image,
                           stereo_error *error) {
    if (accept_struct("stereo_image", given, image, sizeof *image, error) ||
        check_range("the layout", (int)image->layout, 0, STEREO_LAYOUT_BAYER_GBRG, error) ||
        check_range("the sample type", (int)image->sample, 0, STEREO_SAMPLE_FLOAT, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_config shape = {.size = sizeof shape, .width = image->width, .height = image->height};
    stereo_config checked;
    if (accept_config(&shape, &checked, error))
        return STEREO_ERROR_PAIR;
    shape.width = image_row_samples(image);
    return accept_plane(name, &shape, image->pixels, image_sample_bytes(image), &image->stride,
                        error);
}

int image_channels(const stereo_image *image) {
    if (image->layout == STEREO_LAYOUT_RGB || image->layout == STEREO_LAYOUT_BGR)
        return 3;
    return image->layout == STEREO_LAYOUT_RGBA || image->layout == STEREO_LAYOUT_BGRA ? 4 : 1;
}

size_t image_sample_bytes(const stereo_image *image) {
    if (image->sample == STEREO_SAMPLE_FLOAT)
        return sizeof(float);
    return image->sample == STEREO_SAMPLE_UINT16 ? sizeof(uint16_t) : 1;
}

static int red_channel(const stereo_image *image) {
    return image->layout == STEREO_LAYOUT_BGR || image->layout == STEREO_LAYOUT_BGRA ? 2 : 0;
}

stereo_image packed_image(const stereo_image *like, stereo_layout layout, stereo_sample sample,
                          const void *pixels) {
    stereo_image image = {sizeof image, like->width, like->height, layout, sample, pixels, 0};
    image.stride = (size_t)image_row_samples(&image) * image_sample_bytes(&image);
    return image;
}

bool holds_8_bit_values(const stereo_image *image) {
    const int count = image_row_samples(image), alpha = image_channels(image) == 4 ? 3 : -1;
    for (int y = 0; y < image->height; y++) {
        const uint16_t *row = image_row(image, y);
        uint8_t differing = 0;
        for (int i = 0; i < count; i++)
            differing |= (i & 3) == alpha ? 0 : (uint8_t)(row[i] ^ row[i] >> 8);
        if (differing)
            return false;
    }
    return true;
}

stereo_image widen_image(const stereo_image *image, uint16_t *out) {
    const int count = image_row_samples(image);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = image_row(image, y);
        uint16_t *restrict wide = out + (size_t)y * count;
        for (int i = 0; i < count; i++)
            wide[i] = (uint16_t)(257 * row[i]);
    }
    return packed_image(image, image->layout, STEREO_SAMPLE_UINT16, out);
}

SPECIALISED uint32_t load(const void *row, int index, bool wide) {
    return wide ? ((const uint16_t *)row)[index] : ((const uint8_t *)row)[index];
}

SPECIALISED void store(void *row, int index, bool wide, uint32_t value) {
    if (wide)
        ((uint16_t *)row)[index] = (uint16_t)value;
    else
        ((uint8_t *)row)[index] = (uint8_t)value;
}

/* The weights add up to 1 << 15, so equal channels give their own value. */
SPECIALISED void luma_row(const void *restrict row, int width, int channels, int red, bool wide,
                          void *restrict out) {
    const uint16_t first = red ? 3735 : 9798, last = red ? 9798 : 3735;
    for (int x = 0; x < width; x++) {
        const uint32_t sum = first * load(row, channels * x, wide) +
                             19235 * load(row, channels * x + 1, wide) +
                             last * load(row, channels * x + 2, wide);
        store(out, x, wide, (sum + 16384) >> 15);
    }
}

SPECIALISED uint32_t bayer_luma(const void *const rows[3], int before, int x, int after,
                                bool wide) {
    uint32_t sum = 8;
    for (int i = 0; i < 3; i++)
        sum +=
            (load(rows[i], before, wide) + 2 * load(rows[i], x, wide) + load(rows[i], after, wide))
            << (i == 1);
    return sum >> 4;
}

/* Mirroring about the edge pixel keeps the mosaic's pattern. */
static int mirror(int index, int count) {
    return clamp_int(index < 0 ? 1 : index < count ? index : count - 2, 0, count - 1);
}

SPECIALISED void bayer_row(const stereo_image *image, int y, bool wide, void *restrict out) {
    const int width = image->width, last = width - 1;
    const void *const rows[] = {image_row(image, mirror(y - 1, image->height)), image_row(image, y),
                                image_row(image, mirror(y + 1, image->height))};
    for (int x = 1; x < last; x++)
        store(out, x, wide, bayer_luma(rows, x - 1, x, x + 1, wide));
    for (int x = 0; x < width; x += max_int(last, 1))
        store(out, x, wide, bayer_luma(rows, mirror(x - 1, width), x, mirror(x + 1, width), wide));
}

SPECIALISED void grey_row(const stereo_image *image, int y, bool wide, void *out) {
    const int channels = image_channels(image);
    if (channels == 3)
        luma_row(image_row(image, y), image->width, 3, red_channel(image), wide, out);
    else if (channels == 4)
        luma_row(image_row(image, y), image->width, 4, red_channel(image), wide, out);
    else
        bayer_row(image, y, wide, out);
}

stereo_image convert_to_grey(const stereo_image *image, void *out) {
    const stereo_image grey = packed_image(image, STEREO_LAYOUT_GREY, image->sample, out);
    for (int y = 0; y < image->height; y++) {
        void *row = (char *)out + (size_t)y * grey.stride;
        if (image->sample == STEREO_SAMPLE_UINT16)
            grey_row(image, y, true, row);
        else
            grey_row(image, y, false, row);
    }
    return grey;
}

bool has_colour(const stereo_image *image) {
    const int channels = image_channels(image);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += channels)
            if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
                return true;
    }
    return false;
}

stereo_image convert_to_rgb(const stereo_image *image, uint8_t *out) {
    const stereo_image rgb = packed_image(image, STEREO_LAYOUT_RGB, STEREO_SAMPLE_UINT8, out);
    const int channels = image_channels(image), red = red_channel(image);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += channels, out += 3) {
            out[0] = pixel[red];
            out[1] = pixel[1];
            out[2] = pixel[2 - red];
        }
    }
    return rgb;
}
