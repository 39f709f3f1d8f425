/* The textbook SAD kernel: a work-item per pixel, and the whole window for every disparity.
 * Images and the map are packed rows. UPDATE picks how the best disparity is kept. */

#define UPDATE_IF 0
#define UPDATE_DELETED 1
#define UPDATE_MIN 2
#define UPDATE_SUM 3

kernel void naive_sad(global const uchar *left, global const uchar *right, int width, int height,
                      int disparities, global short *map) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    uint lowest = UINT_MAX, best = 0;
    for (int d = 0; d < disparities && d <= x; d++) {
        uint cost = 0;
        for (int j = -WINDOW / 2; j <= WINDOW / 2; j++) {
            const int row = clamp(y + j, 0, height - 1) * width;
            for (int i = -WINDOW / 2; i <= WINDOW / 2; i++)
                cost += abs_diff(left[row + clamp(x + i, 0, width - 1)],
                                 right[row + clamp(x + i - d, 0, width - 1)]);
        }
#if UPDATE == UPDATE_IF
        if (cost < lowest) {
            lowest = cost;
            best = d;
        }
#elif UPDATE == UPDATE_MIN
        best = select(best, (uint)d, cost < lowest);
        lowest = min(lowest, cost);
#elif UPDATE == UPDATE_SUM
        best += cost;
#endif
    }
    map[y * width + x] = best * FIXED_SCALE;
}
