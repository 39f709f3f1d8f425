/* The temporal filter. The map has packed rows, and is delivered, which may be to where it is.
 *
 * A row of the history has 4 bytes for each pixel: the 16-bit disparities, then the intensities,
 * then the lives. A work-item takes TEMPORAL_ROWS pixels of one column. */

#define HISTORY_ROW(plane, y) ((plane) + (size_t)(y)*width * 4)
#define INTENSITY(x) (2 * width + (x))
#define LIFE(x) (3 * width + (x))

INLINE uint change_at(global const uchar *left, uint stride, global const uchar *earlier, int width,
                      int x, int y) {
    return abs((int)left[(size_t)y * stride + x] - (int)HISTORY_ROW(earlier, y)[INTENSITY(x)]);
}

INLINE bool is_steady(global const uchar *left, uint stride, global const uchar *earlier, int width,
                      int height, int x, int y) {
    uint change = change_at(left, stride, earlier, width, x, y);
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        const int tap_x = clamp(x + (i & 1 ? TEMPORAL_RADIUS : -TEMPORAL_RADIUS), 0, width - 1);
        const int tap_y = clamp(y + (i & 2 ? TEMPORAL_RADIUS : -TEMPORAL_RADIUS), 0, height - 1);
        change = max(change, change_at(left, stride, earlier, width, tap_x, tap_y));
    }
    return change <= TEMPORAL_NOISE;
}

/* If `is_empty`, `earlier` holds nothing and is not read. */
kernel void temporal(global const short *map, int width, int height, global const uchar *left,
                     uint stride, global const uchar *earlier, int is_empty, global uchar *later,
                     DELIVERY_ARGUMENTS) {
    const delivery to = DELIVERY;
    const int x = get_global_id(0), top = get_global_id(1) * TEMPORAL_ROWS;
    if (x >= width)
        return;

    /* Loads come first, so that their latencies overlap. */
    int measured[TEMPORAL_ROWS], remembered[TEMPORAL_ROWS], life[TEMPORAL_ROWS];
    UNROLLED_FOR (int i = 0; i < TEMPORAL_ROWS; i++) {
        const int y = min(top + i, height - 1);
        measured[i] = map[y * width + x];
        remembered[i] = life[i] = 0;
        if (!is_empty) {
            remembered[i] = ((global const short *)HISTORY_ROW(earlier, y))[x];
            life[i] = HISTORY_ROW(earlier, y)[LIFE(x)] *
                      is_steady(left, stride, earlier, width, height, x, y);
        }
    }
    UNROLLED_FOR (int i = 0; i < TEMPORAL_ROWS; i++) {
        const int y = top + i, difference = remembered[i] - measured[i];
        const bool is_hole = measured[i] == INVALID;
        const int mean = measured[i] + (abs(difference) <= TEMPORAL_AGREEMENT ? difference / 2 : 0);
        const int disparity = !life[i] ? measured[i] : is_hole ? remembered[i] : mean;
        if (y < height) {
            global uchar *row = HISTORY_ROW(later, y);
            ((global short *)row)[x] = disparity;
            row[INTENSITY(x)] = left[(size_t)y * stride + x];
            row[LIFE(x)] = is_hole ? max(life[i] - 1, 0) : TEMPORAL_LIFE;
            deliver_pixel(to, x, y, width, disparity);
        }
    }
}
