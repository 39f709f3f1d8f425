/* The threshold on confidence, in place. A work-item takes one pixel, and rows are packed. */

kernel void min_confidence(global short *map, global uchar *confidence, int width, int least) {
    const int x = get_global_id(0), pixel = get_global_id(1) * width + x;
    if (x < width && confidence[pixel] < least) {
        map[pixel] = INVALID;
        confidence[pixel] = 0;
    }
}
