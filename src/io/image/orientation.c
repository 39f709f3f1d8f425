#include "io/image/orientation.h"

#include <stdlib.h>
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

int exif_orientation(const uint8_t *segment, size_t length) {
    if (length < EXIF_PREFIX_BYTES + TIFF_HEADER_BYTES || memcmp(segment, "Exif", 5) != 0)
        return ORIENTATION_UPRIGHT;
    const uint8_t *tiff = segment + EXIF_PREFIX_BYTES;
    length -= EXIF_PREFIX_BYTES;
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

static bool is_transposed(int orientation) {
    return orientation >= 5;
}

/* An upright copy of one of the stored picture's planes. */
static void *turn_plane(const image *stored, const uint8_t *plane, size_t pixel_bytes,
                        int orientation) {
    uint8_t *turned = malloc(image_pixels(stored) * pixel_bytes);
    if (!turned)
        return NULL;
    bool mirror_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    size_t width = (size_t)stored->width, height = (size_t)stored->height;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            size_t u = mirror_x ? width - 1 - x : x, v = mirror_y ? height - 1 - y : y;
            size_t target = is_transposed(orientation) ? u * height + v : v * width + u;
            memcpy(turned + target * pixel_bytes, plane + (y * width + x) * pixel_bytes,
                   pixel_bytes);
        }
    }
    return turned;
}

bool turn_upright(image *picture, int orientation) {
    if (orientation == ORIENTATION_UPRIGHT)
        return true;
    image stored = *picture;
    if (is_transposed(orientation)) {
        picture->width = stored.height;
        picture->height = stored.width;
    }
    picture->grey = turn_plane(&stored, stored.grey, (size_t)stored.sample_bytes, orientation);
    if (stored.rgb)
        picture->rgb =
            turn_plane(&stored, stored.rgb, 3 * (size_t)stored.sample_bytes, orientation);
    bool done = picture->grey && (picture->rgb || !stored.rgb);
    image_free(&stored);
    return done;
}
