/* The descriptor that semi-global matching compares: 32 yes-or-no tests around a pixel.
 *
 * They read two planes, each with its coordinates clamped to the image: the intensity I, and the
 * horizontal Sobel gradient G, clipped to CENSUS_GRADIENT_CAP either way.
 *
 *   BRIGHTER(i, j)    I(x+i, y+j) > I(x, y)   places depth edges well
 *   STEEPER(i, j)     G(x+i, y+j) > G(x, y)   sees faint texture through a change of lighting
 *   ABOVE(i, j, t)    G(x+i, y+j) > t         tells a real edge from noise
 *
 * Only the number of tests that differ matters, so a back end may store them in any order. */
#ifndef STEREO_CORE_CENSUS_H
#define STEREO_CORE_CENSUS_H

enum {
    CENSUS_BITS = 32,
    CENSUS_GRADIENT_CAP = 127,
    CENSUS_RADIUS_X = 3, /* no test has a larger |i| */
    CENSUS_RADIUS_Y = 2  /* or |j| */
};

/* clang-format off */
#define CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)                                                     \
    BRIGHTER(0, 1) BRIGHTER(0, -1) BRIGHTER(0, 2) BRIGHTER(0, -2)                                  \
    BRIGHTER(1, -2) BRIGHTER(-1, 2) BRIGHTER(1, 0) BRIGHTER(-1, 0)                                 \
    BRIGHTER(1, 1) BRIGHTER(-1, -1) BRIGHTER(1, 2) BRIGHTER(-1, -2)                                \
    BRIGHTER(2, -2) BRIGHTER(-2, 2) BRIGHTER(2, 2) BRIGHTER(-2, -2)                                \
    STEEPER(0, -2) STEEPER(0, 2) STEEPER(1, 1) STEEPER(-1, -1)                                     \
    STEEPER(3, 0) STEEPER(-3, 0) STEEPER(3, 1) STEEPER(-3, -1)                                     \
    ABOVE(0, -1, 5) ABOVE(0, 1, -6) ABOVE(0, 0, 6) ABOVE(0, 0, -7)                                 \
    ABOVE(0, 0, 30) ABOVE(0, 0, -31) ABOVE(1, -2, 1) ABOVE(-1, 2, -2)
/* clang-format on */

#endif
