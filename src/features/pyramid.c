#include "features/pyramid.h"

static void halve(const uint8_t *rows, size_t stride, int width, int height,
                  uint8_t *restrict out) {
    for (int y = 0; y < height; y++, rows += 2 * stride, out += width) {
        const uint8_t *below = rows + stride;
        for (int x = 0; x < width; x++)
            out[x] = (rows[2 * x] + rows[2 * x + 1] + below[2 * x] + below[2 * x + 1] + 2) / 4;
    }
}

bool pyramid_build(pyramid *self, const grey_pair *pair, int fewest_pixels, arena *memory) {
    self->levels[0] = *pair;
    for (self->count = 1; self->count < MAX_LEVELS; self->count++) {
        const grey_pair *finer = &self->levels[self->count - 1];
        const int width = finer->width / 2, height = finer->height / 2;
        if (finer->width * finer->height <= fewest_pixels || !width || !height)
            break;
        uint8_t *left = arena_take(memory, (size_t)width * height, 2);
        if (!left)
            return false;
        uint8_t *right = left + (size_t)width * height;
        halve(finer->left, finer->left_stride, width, height, left);
        halve(finer->right, finer->right_stride, width, height, right);
        self->levels[self->count] = (grey_pair){left, right, width, width, width, height};
    }
    return true;
}

int pyramid_level(const pyramid *self, int most_pixels) {
    int level = 0;
    while (level + 1 < self->count &&
           self->levels[level].width * self->levels[level].height > most_pixels)
        level++;
    return level;
}

similarity similarity_at_level(const similarity *full_size, int level) {
    const image_point origin = at_full_size((image_point){0, 0}, level);
    const image_point moved = transformed(full_size, origin);
    const double scale = 1 << level;
    return (similarity){full_size->cos,
                        full_size->sin,
                        {(moved.x - origin.x) / scale, (moved.y - origin.y) / scale}};
}

static double clamp_coordinate(double value, int size) {
    const double last = size - 1.001;
    return value < 0 ? 0 : value > last ? last : value;
}

/* Beyond the image its edge repeats, since a plain border would have corners of its own. */
grey_pair resample_right(const grey_pair *pair, const similarity *source, uint8_t *out) {
    grey_pair resampled = *pair;
    resampled.right = out;
    resampled.right_stride = pair->width;
    for (int y = 0; y < pair->height; y++)
        for (int x = 0; x < pair->width; x++) {
            const image_point at = transformed(source, (image_point){x, y});
            const image_point inside = {clamp_coordinate(at.x, pair->width),
                                        clamp_coordinate(at.y, pair->height)};
            *out++ = (uint8_t)(sample_right(pair, inside) + 0.5f);
        }
    return resampled;
}
