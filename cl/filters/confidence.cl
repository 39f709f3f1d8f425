/* Confidence. A work-item takes one pixel, and maps have packed rows. */

INLINE int measured_at(global const short *measured, int width, int height, int x, int y) {
    return measured[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void confidence(global const short *measured, global const short *current, int width,
                       int height, global uchar *out, uint stride) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    const int disparity = current[y * width + x];
    int support = 0;
    UNROLLED_FOR (int i = 0; i < CONFIDENCE_PAIRS; i++) {
        const int dx = (i % 5 - 2) * CONFIDENCE_SPACING, dy = (i / 5 - 2) * CONFIDENCE_SPACING;
        const int one = measured_at(measured, width, height, x + dx, y + dy);
        const int other = measured_at(measured, width, height, x - dx, y - dy);
        const int nearness = CONFIDENCE_TOLERANCE - (int)abs(((one + other) >> 1) - disparity);
        support += min(one, other) == INVALID ? 0 : max(nearness, 0);
    }
    const int score =
        support * (STEREO_CONFIDENCE_MEASURED - 1) / (CONFIDENCE_PAIRS * CONFIDENCE_TOLERANCE);
    const int base = measured[y * width + x] == INVALID ? 1 : STEREO_CONFIDENCE_MEASURED;
    out[y * (size_t)stride + x] = disparity == INVALID ? 0 : base + score;
}
