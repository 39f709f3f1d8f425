/* Shrinks 8-bit images by the means of square blocks. */
#ifndef STEREO_CORE_BLOCK_MEANS_H
#define STEREO_CORE_BLOCK_MEANS_H

#include <string.h>

#include "core/planes.h"
#include "core/specialised.h"

enum {
    BLOCKS_AT_ONCE = 128,
    MAX_BLOCK_CHANNELS = 4
};

/* Of each channel of `count` blocks in a row, rounded to the nearest or up. A block that overhangs
 * `size` repeats the edge. */
SPECIALISED void average_blocks(const uint8_t *pixels, size_t stride, extent size, int side,
                                int channels, int count, bool rounds_up, uint8_t *restrict out) {
    uint16_t columns[BLOCKS_AT_ONCE * STEREO_MAX_DOWNSCALE * MAX_BLOCK_CHANNELS];
    const int samples = count * side * channels, inside = min_int(samples, size.width * channels);
    memset(columns, 0, samples * sizeof *columns);
    const int rows = min_int(side, size.height);
    for (int y = 0; y < rows; y++)
        for (int i = 0; i < inside; i++)
            columns[i] += pixels[y * stride + i];
    for (int i = 0; rows < side && i < inside; i++)
        columns[i] += (side - rows) * pixels[(rows - 1) * stride + i];
    for (int i = inside; i < samples; i++)
        columns[i] = columns[i - channels];
    const unsigned area = side * side;
    for (int block = 0; block < count; block++)
        for (int channel = 0; channel < channels; channel++) {
            uint16_t sum = rounds_up ? area - 1 : area / 2;
            for (int x = 0; x < side; x++)
                sum += columns[(block * side + x) * channels + channel];
            *out++ = (uint8_t)(sum / area);
        }
}

#endif
