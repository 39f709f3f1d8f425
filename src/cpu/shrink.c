/* Shrinks the inputs of a rescaling. */
#include <string.h>

#include "cpu/rescale.h"

/* Of blocks from the small pixel (x, y) on. One that overhangs the image repeats its edge. */
SPECIALISED void sum_blocks(extent size, grey_image image, int scale, int x, int y, int count,
                            uint16_t *restrict sums) {
    uint16_t columns[BLOCKS_AT_ONCE * STEREO_MAX_DOWNSCALE];
    const int inside = min_int(count * scale, size.width - x * scale);
    memset(columns, 0, (size_t)count * scale * sizeof *columns);
    for (int row = y * scale; row < (y + 1) * scale; row++)
        for (int i = 0; i < inside; i++)
            columns[i] += pixel_at(image, x * scale + i, min_int(row, size.height - 1));
    for (int i = inside; i < count * scale; i++)
        columns[i] = columns[inside - 1];
    for (int block = 0; block < count; block++) {
        sums[block] = 0;
        for (int i = 0; i < scale; i++)
            sums[block] += columns[block * scale + i];
    }
}

/* Views take their blocks' means. The mask keeps a block if it keeps any of its pixels. */
SPECIALISED void shrink_row(const rescaling *self, int scale, int y) {
    const stereo_frame *full = &self->full;
    const grey_image planes[] = {{full->left, full->left_stride},
                                 {full->right, full->right_stride},
                                 {full->mask, full->mask_stride}};
    const int width = self->small_size.width, area = scale * scale;
    for (int plane = 0; plane < (full->mask ? 3 : 2); plane++) {
        uint8_t *out = self->small_inputs + plane * pixels_in(self->small_size) + (size_t)y * width;
        for (int x = 0; x < width; x += BLOCKS_AT_ONCE) {
            uint16_t sums[BLOCKS_AT_ONCE];
            const int count = min_int(width - x, BLOCKS_AT_ONCE);
            sum_blocks(self->full_size, planes[plane], scale, x, y, count, sums);
            for (int i = 0; i < count; i++)
                out[x + i] = (uint8_t)(plane < 2 ? (sums[i] + area / 2) / area : sums[i] > 0);
        }
    }
}

void shrink_inputs(void *context, span rows, int worker) {
    (void)worker;
    const rescaling *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        if (self->scale == 2)
            shrink_row(self, 2, y);
        else if (self->scale == 4)
            shrink_row(self, 4, y);
        else
            shrink_row(self, self->scale, y);
}
