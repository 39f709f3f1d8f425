/* The left-right check, in two halves that ride on other kernels.
 *
 * `claims` holds a word for each right pixel: the lowest of cost << 12 | biased disparity among the
 * left pixels that matched it. Selection lodges the claims, and the first kernel after it reads
 * them. */

#define CLAIM_BIAS 2048
#define NO_CLAIM UINT_MAX

INLINE int whole_disparity(int disparity) {
    return (disparity + FIXED_SCALE / 2) >> 4;
}

/* `claim` is the word at the left pixel's own position. */
INLINE void lodge_claim(global uint *claim, int disparity, uint cost) {
    const int whole = whole_disparity(disparity);
    atomic_min(claim - whole, cost << 12 | (whole + CLAIM_BIAS));
}

/* The disparity, or INVALID if the right view disagrees. A negative tolerance checks nothing. */
INLINE int lr_checked(global const uint *claims, uint pixel, int disparity, int tolerance) {
    if (tolerance < 0 || disparity == INVALID)
        return disparity;
    const int whole = whole_disparity(disparity);
    const int claimed = (int)(claims[pixel - whole] & 0xfff) - CLAIM_BIAS;
    return abs(claimed - whole) > (uint)tolerance ? INVALID : disparity;
}
