/* What a path of semi-global matching pays for a change of disparity. */
#ifndef STEREO_CORE_PENALTIES_H
#define STEREO_CORE_PENALTIES_H

#include <stereo/stereo.h>

typedef struct penalty {
    uint8_t p1; /* for a change by 1 */
    uint8_t p2; /* for a larger one; never less than p1 */
} penalty;

/* Indexed by the absolute difference in left intensity between a pixel and the one before it on
 * the path. Depth mostly changes where intensity does, so the penalties fall as it grows. */
typedef struct penalty_table {
    penalty at_step[UINT8_MAX + 1];
} penalty_table;

penalty_table penalties_for(const stereo_params *params);

#endif
