#include "core/penalties.h"

#include "core/census.h"
#include "core/integer.h"

/* The intensity steps that halve the penalties. */
enum {
    P1_HALVING_STEP = 45,
    P2_HALVING_STEP = 8
};

_Static_assert(CENSUS_BITS + STEREO_MAX_PENALTY <= INT8_MAX, "two path costs must fit in a byte");

static uint8_t lowered(int full, int halving_step, int step) {
    const int divisor = halving_step + step;
    return (uint8_t)((full * halving_step + divisor / 2) / divisor);
}

penalty_table penalties_for(const stereo_params *params) {
    penalty_table table;
    for (int step = 0; step <= UINT8_MAX; step++)
        table.at_step[step] = (penalty){
            .p1 = lowered(params->p1, P1_HALVING_STEP, step),
            .p2 = (uint8_t)max_int(params->p1, lowered(params->p2, P2_HALVING_STEP, step))};
    return table;
}
