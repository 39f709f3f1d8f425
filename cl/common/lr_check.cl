/* The left-right check, in two halves that ride on other kernels.
 *
 * `right_best` holds the right view's best match at each pixel: the lowest key, cost << 12 | biased
 * disparity, among the left pixels that matched it. Selection updates it, and the first kernel
 * after selection reads it. */

#define DISPARITY_BIAS 2048
#define NO_MATCH UINT_MAX

INLINE int whole_disparity(int disparity) {
    return (disparity + FIXED_SCALE / 2) >> 4;
}

/* `best` is the word at the left pixel's own position. */
INLINE void update_right_best(global uint *best, int disparity, uint cost) {
    const int whole = whole_disparity(disparity);
    atomic_min(best - whole, cost << 12 | (whole + DISPARITY_BIAS));
}

/* Whether the right view disagrees with a valid disparity. It loads for an invalid one too, so that
 * several pixels' loads can overlap. */
INLINE bool fails_lr_check(global const uint *right_best, uint pixel, int disparity,
                           int tolerance) {
    const int whole = disparity == INVALID ? 0 : whole_disparity(disparity);
    const int from_right = (int)(right_best[pixel - whole] & 0xfff) - DISPARITY_BIAS;
    return abs_diff(from_right, whole) > (uint)tolerance;
}
