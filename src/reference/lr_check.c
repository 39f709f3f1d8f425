/* The left-right check. Every valid left pixel claims the right pixel that it matched, and the
 * claim with the lowest cost gives that pixel its disparity; among equals, the lowest disparity.
 * A left pixel that disagrees with it by more than the tolerance is occluded or wrong. */
#include <stdlib.h>

#include "reference/reference.h"

static void check_row(int width, int tolerance, int16_t *disparity, const uint32_t *cost,
                      int *claimants) {
    for (int x = 0; x < width; x++)
        claimants[x] = -1;
    /* Of two claimants, the one further left has the lower disparity. */
    for (int x = 0; x < width; x++) {
        if (disparity[x] == STEREO_FIXED_INVALID)
            continue;
        int *claimant = &claimants[x - whole_disparity(disparity[x])];
        if (*claimant < 0 || cost[x] < cost[*claimant])
            *claimant = x;
    }
    /* Two claimants' disparities differ by the distance between them. */
    for (int x = 0; x < width; x++)
        if (disparity[x] != STEREO_FIXED_INVALID &&
            abs(claimants[x - whole_disparity(disparity[x])] - x) > tolerance)
            disparity[x] = STEREO_FIXED_INVALID;
}

void reference_lr_check(extent size, int tolerance, winners map, int *claimants) {
    for (int y = 0; y < size.height; y++) {
        const size_t row = (size_t)y * size.width;
        check_row(size.width, tolerance, map.disparity + row, map.cost + row, claimants);
    }
}
