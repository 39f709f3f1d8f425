#include "core/narrow.h"

#include "core/integer.h"

static void narrow_image(const stereo_config *config, const void *image, size_t stride,
                         uint8_t *narrowed) {
    const int width = config->width, shift = config->input_bits - 8;
    for (int y = 0; y < config->height; y++, narrowed += width) {
        const uint16_t *row = (const uint16_t *)((const char *)image + (size_t)y * stride);
        for (int x = 0; x < width; x++)
            narrowed[x] = (uint8_t)min_int(row[x] >> shift, UINT8_MAX);
    }
}

void narrow_images(const stereo_config *config, stereo_frame *frame, uint8_t *left,
                   uint8_t *right) {
    narrow_image(config, frame->left, frame->left_stride, left);
    narrow_image(config, frame->right, frame->right_stride, right);
    frame->left = left;
    frame->right = right;
    frame->left_stride = frame->right_stride = config->width;
}
