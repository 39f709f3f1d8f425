/* Shrinks the inputs of a rescaling. */
#include "cpu/rescale.h"

/* The mask rounds up, so that it keeps a block if it keeps any of its pixels. */
SPECIALISED void shrink_row(const rescaling *self, int scale, int y) {
    const stereo_frame *full = &self->full;
    const grey_image planes[] = {{full->left, full->left_stride},
                                 {full->right, full->right_stride},
                                 {full->mask, full->mask_stride}};
    const int width = self->small_size.width;
    for (int plane = 0; plane < (full->mask ? 3 : 2); plane++) {
        uint8_t *out = self->small_inputs + plane * pixels_in(self->small_size) + (size_t)y * width;
        for (int x = 0; x < width; x += BLOCKS_AT_ONCE) {
            const grey_image from = planes[plane];
            const uint8_t *first =
                from.pixels + (size_t)y * scale * from.stride + (size_t)x * scale;
            const extent rest = {self->full_size.width - x * scale,
                                 self->full_size.height - y * scale};
            average_blocks(first, from.stride, rest, scale, 1, min_int(width - x, BLOCKS_AT_ONCE),
                           plane == 2, out + x);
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
