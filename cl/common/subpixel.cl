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
    const int distance = (abs_diff(below, above) * FIXED_SCALE + slope) / (2 * slope);
    return below > above ? distance : -distance;
}
