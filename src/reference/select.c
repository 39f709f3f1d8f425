/* From a pixel's costs to its disparity: winner-takes-all, the uniqueness test, the sub-pixel fit.
 */
#include <stdbool.h>
#include <stdlib.h>

#include "reference/reference.h"

/* More than any cost, by more than any uniqueness margin. */
enum {
    NO_COST = 1 << 20
};

static int lowest_cost(const uint32_t *costs, int first, int last) {
    int lowest = NO_COST;
    for (int i = first; i <= last; i++)
        lowest = min_int(lowest, (int)costs[i]);
    return lowest;
}

/* Whether every competitor more than one step from the best costs over `percent` more. */
static bool is_unique(const uint32_t *costs, int first, int best, int last, int percent) {
    const int rival =
        min_int(lowest_cost(costs, first, best - 2), lowest_cost(costs, best + 2, last));
    return rival * 100 > (int)costs[best] * (100 + percent);
}

int reference_subpixel(int below, int cost, int above) {
    const int slope = max_int(below, above) - cost;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a neighbour costs more */
    const int distance = (abs(below - above) * STEREO_FIXED_SCALE + slope) / (2 * slope);
    return below > above ? distance : -distance;
}

void reference_select(const reference *self, const uint32_t *costs, int x, int y) {
    const stereo_params *params = self->params;
    const extent size = self->size;
    const winners out = self->measured;
    const size_t pixel = (size_t)y * size.width + x;
    out.disparity[pixel] = STEREO_FIXED_INVALID;

    /* Only disparities with 0 <= x - d < width compete. */
    const int first = max_int(0, x - (size.width - 1) - params->min_disparity);
    const int last = min_int(params->disparities - 1, x - params->min_disparity);
    if (first > last)
        return;

    const int cost = lowest_cost(costs, first, last);
    int best = first;
    while ((int)costs[best] != cost)
        best++;
    if (params->uniqueness && !is_unique(costs, first, best, last, params->uniqueness))
        return;

    int disparity = (params->min_disparity + best) * STEREO_FIXED_SCALE;
    if (params->subpixel && first < best && best < last)
        disparity += reference_subpixel((int)costs[best - 1], cost, (int)costs[best + 1]);
    out.disparity[pixel] = (int16_t)disparity;
    out.cost[pixel] = (uint32_t)cost;
}
