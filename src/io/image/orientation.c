#include "io/image/orientation.h"

#include <string.h>

enum {
    EXIF_PREFIX_BYTES = 6,
    TIFF_HEADER_BYTES = 8,
    ENTRY_BYTES = 12,
    ORIENTATION_TAG = 0x0112
};

/* An unsigned field of a TIFF structure, whose first byte gives the byte order. */
static uint32_t field(const uint8_t *tiff, size_t offset, int bytes) {
    uint32_t value = 0;
    for (int i = 0; i < bytes; i++)
        value = value << 8 | tiff[offset + (size_t)(tiff[0] == 'M' ? i : bytes - 1 - i)];
    return value;
}

int exif_orientation(const uint8_t *exif, size_t length) {
    /* Only a JPEG has this prefix. */
    const size_t prefix =
        length >= EXIF_PREFIX_BYTES && memcmp(exif, "Exif", 5) == 0 ? EXIF_PREFIX_BYTES : 0;
    const uint8_t *tiff = exif + prefix;
    length -= prefix;
    if (length < TIFF_HEADER_BYTES || (memcmp(tiff, "II", 2) != 0 && memcmp(tiff, "MM", 2) != 0))
        return ORIENTATION_UPRIGHT;
    size_t directory = field(tiff, 4, 4);
    if (directory > length - 2)
        return ORIENTATION_UPRIGHT;
    size_t entry = directory + 2;
    for (uint32_t left = field(tiff, directory, 2); left && entry + ENTRY_BYTES <= length; left--) {
        uint32_t value = field(tiff, entry + 8, 2);
        if (field(tiff, entry, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
            return (int)value;
        entry += ENTRY_BYTES;
    }
    return ORIENTATION_UPRIGHT;
}

bool turn_upright(stereo_image **image, int orientation) {
    if (orientation <= ORIENTATION_UPRIGHT)
        return true;
    const bool transpose = orientation >= 5;
    const bool mirror_x =
        orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool mirror_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    stereo_image *stored = *image;
    const size_t width = (size_t)stored->width, height = (size_t)stored->height;
    stereo_image *turned =
        image_create(transpose ? stored->height : stored->width,
                     transpose ? stored->width : stored->height, stored->layout, stored->sample);
    if (!turned)
        return false;
    const size_t pixel_bytes = image_pixel_bytes(stored);
    const uint8_t *source = stored->pixels;
    uint8_t *pixels = image_row(turned, 0);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, source += pixel_bytes) {
            const size_t u = mirror_x ? width - 1 - x : x, v = mirror_y ? height - 1 - y : y;
            memcpy(pixels + (transpose ? u * height + v : v * width + u) * pixel_bytes, source,
                   pixel_bytes);
        }
    }
    stereo_image_free(stored);
    *image = turned;
    return true;
}
