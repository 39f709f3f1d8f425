#include "core/penalties.h"

#include "core/census.h"
#include "core/integer.h"

/* The intensity steps that halve the penalties. */
enum {
    P1_HALVING_STEP = 45,
    P2_HALVING_STEP = 8,
    ADAPTIVE_P1_HALVING_STEP = 6
};

_Static_assert(CENSUS_BITS + STEREO_MAX_PENALTY <= INT8_MAX, "two path costs must fit in a byte");

static uint8_t lowered(int full, int halving_step, int step) {
    const int divisor = halving_step + step;
    return (uint8_t)((full * halving_step + divisor / 2) / divisor);
}

/* A camera's noise rules the costs where the image is flat, so an adaptive p1 starts half as high
 * again. It meets the plain one at a step of about 3. */
static int p1_at(const stereo_params *params, int step) {
    return params->adaptive_p1 ? lowered(params->p1 * 3 / 2, ADAPTIVE_P1_HALVING_STEP, step)
                               : lowered(params->p1, P1_HALVING_STEP, step);
}

penalty_table penalties_for(const stereo_params *params) {
    penalty_table table;
    for (int step = 0; step <= UINT8_MAX; step++) {
        const int p2 = max_int(params->p1, lowered(params->p2, P2_HALVING_STEP, step));
        table.at_step[step] = (penalty){(uint8_t)min_int(p1_at(params, step), p2), (uint8_t)p2};
    }
    return table;
}
