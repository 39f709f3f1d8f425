/* The left-right check. The right view's best match at each pixel is the cheapest among the valid
 * left pixels that matched it; among equals, the one of the lowest disparity. A left pixel that
 * disagrees with it by more than the tolerance is occluded or wrong. */
#include <stdlib.h>

#include "reference/reference.h"

typedef struct lr_check {
    int *right_best; /* for each pixel of a right row, a left column or -1 */
} lr_check;

static void check_row(int width, int tolerance, int16_t *disparity, const uint32_t *cost,
                      int *right_best) {
    for (int x = 0; x < width; x++)
        right_best[x] = -1;
    /* Of two left pixels with one partner, the one further left has the lower disparity. */
    for (int x = 0; x < width; x++) {
        if (disparity[x] == STEREO_FIXED_INVALID)
            continue;
        int *best = &right_best[x - whole_disparity(disparity[x])];
        if (*best < 0 || cost[x] < cost[*best])
            *best = x;
    }
    /* Their disparities differ by the distance between them. */
    for (int x = 0; x < width; x++)
        if (disparity[x] != STEREO_FIXED_INVALID &&
            abs(right_best[x - whole_disparity(disparity[x])] - x) > tolerance)
            disparity[x] = STEREO_FIXED_INVALID;
}

static void prepare(reference *self, void *state) {
    ((lr_check *)state)->right_best = arena_take(&self->memory, self->size.width, sizeof(int));
}

static void run(reference *self, void *state) {
    for (int y = 0; y < self->size.height; y++) {
        const size_t row = (size_t)y * self->size.width;
        check_row(self->size.width, self->params->lr_tolerance, self->measured.disparity + row,
                  self->measured.cost + row, ((lr_check *)state)->right_best);
    }
}

const reference_stage REFERENCE_LR_CHECK = {run, sizeof(lr_check), .prepare = prepare};
