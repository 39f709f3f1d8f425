/* The temporal filter. The map has packed rows, and is delivered, which may be to where it is.
 *
 * A row of the history has 4 bytes for each pixel: the 16-bit disparities, then the intensities,
 * then the lives. A work-item takes TEMPORAL_ROWS pixels of one column. They lie as far apart as
 * the taps do, so that they share them. */

#define TAPS (2 * TEMPORAL_RADIUS / TEMPORAL_SPACING + 1)
#define HISTORY_ROW(plane, y) ((plane) + (size_t)(y)*width * 4)
#define INTENSITIES (2 * width)
#define LIVES (3 * width)

/* Bit j says whether any tap has changed in the work-item's row of taps j. */
INLINE uint changed_rows(global const uchar *left, uint stride, global const uchar *earlier,
                         int width, int height, int x, int top) {
    uint changed = 0;
    ROLLED_FOR (int j = 0; j < TEMPORAL_ROWS + TAPS - 1; j++) {
        const int y = clamp(top - TEMPORAL_RADIUS + j * TEMPORAL_SPACING, 0, height - 1);
        global const uchar *now = left + (size_t)y * stride;
        global const uchar *before = HISTORY_ROW(earlier, y) + INTENSITIES;
        uint largest = 0;
        UNROLLED_FOR (int i = 0; i < TAPS; i++) {
            const int tap = clamp(x - TEMPORAL_RADIUS + i * TEMPORAL_SPACING, 0, width - 1);
            largest = max(largest, abs((int)now[tap] - (int)before[tap]));
        }
        changed |= (uint)(largest > TEMPORAL_NOISE) << j;
    }
    return changed;
}

/* If `is_empty`, `earlier` holds nothing and is not read. */
kernel void temporal(global const short *map, int width, int height, global const uchar *left,
                     uint stride, global const uchar *earlier, int is_empty, global uchar *later,
                     DELIVERY_ARGUMENTS) {
    const delivery to = DELIVERY;
    const int x = get_global_id(0), phase = get_global_id(1) % TEMPORAL_SPACING;
    const int top = ((int)get_global_id(1) - phase) * TEMPORAL_ROWS + phase;
    if (x >= width)
        return;
    uint changed = is_empty ? UINT_MAX : changed_rows(left, stride, earlier, width, height, x, top);
    const int end = min(top + TEMPORAL_ROWS * TEMPORAL_SPACING, height);
    ROLLED_FOR (int y = top; y < end; y += TEMPORAL_SPACING, changed >>= 1) {
        const int measured = map[y * width + x], intensity = left[(size_t)y * stride + x];
        int remembered = 0, life = 0;
        if (!(changed & ((1u << TAPS) - 1))) {
            remembered = ((global const short *)HISTORY_ROW(earlier, y))[x];
            life = HISTORY_ROW(earlier, y)[LIVES + x];
        }
        const bool is_hole = measured == INVALID;
        const int difference = remembered - measured;
        const int mean = measured + (abs(difference) <= TEMPORAL_AGREEMENT ? difference / 2 : 0);
        const int disparity = !life ? measured : is_hole ? remembered : mean;
        global uchar *row = HISTORY_ROW(later, y);
        ((global short *)row)[x] = disparity;
        row[INTENSITIES + x] = intensity;
        row[LIVES + x] = is_hole ? max(life - 1, 0) : TEMPORAL_LIFE;
        deliver_pixel(to, x, y, width, disparity);
    }
}
