/* One pass of the edge-aware median. Maps have packed rows.
 *
 * A tap is a word with its disparity above its weight, so that sorting moves both. */

#define TAPS 9

kernel void median(global const uchar *left, uint stride, global const short *measured,
                   global const short *current, int width, int height, int spacing,
                   global short *out) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    const int centre = left[y * (size_t)stride + x];
    int taps[TAPS], total = 0;
    UNROLLED_FOR (int i = 0; i < TAPS; i++) {
        const int tap_x = clamp(x + (i % 3 - 1) * spacing, 0, width - 1);
        const int tap_y = clamp(y + (i / 3 - 1) * spacing, 0, height - 1);
        const int unlikeness = abs(left[tap_y * (size_t)stride + tap_x] - centre);
        const int weight =
            max(MEDIAN_LIKENESS - unlikeness, MEDIAN_LEAST_LIKENESS) *
            (measured[tap_y * width + tap_x] == INVALID ? 1 : MEDIAN_MEASURED_FACTOR);
        taps[i] = current[tap_y * width + tap_x] * 0x10000 + weight;
        total += weight;
    }

    UNROLLED_FOR (int pass = 0; pass < TAPS; pass++)
        UNROLLED_FOR (int pair = 0; pair < TAPS / 2; pair++) {
            const int i = 2 * pair + pass % 2, lesser = min(taps[i], taps[i + 1]);
            taps[i + 1] = max(taps[i], taps[i + 1]);
            taps[i] = lesser;
        }
    int chosen = taps[0], reached = 0;
    UNROLLED_FOR (int i = 1; i < TAPS; i++) {
        reached += taps[i - 1] & 0xffff;
        chosen = 2 * reached < total ? taps[i] : chosen;
    }
    out[y * width + x] = chosen >> 16;
}
