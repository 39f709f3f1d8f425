/* The rules that test and refine a best match, given the costs around it. */

typedef struct choice {
    int disparity; /* fixed point, or INVALID */
    uint cost;
} choice;

INLINE bool is_unique(uint cost, uint rival, int percent) {
    return rival * 100 > cost * (100 + percent);
}

/* Where a symmetric V through three costs has its tip, in sixteenths of a pixel. */
INLINE int subpixel_offset(uint below, uint cost, uint above) {
    const uint slope = max(below, above) - cost;
    uint rest = abs_diff(below, above) * FIXED_SCALE + slope;
    int distance = 0;
    /* Long division by twice the slope: the quotient is at most 8, and Mali has no divider. */
    UNROLLED_FOR (int bit = 0; bit < 4; bit++) {
        const uint divisor = slope << (4 - bit);
        distance = 2 * distance + (rest >= divisor);
        rest = min(rest, rest - divisor);
    }
    return below > above ? distance : -distance;
}
