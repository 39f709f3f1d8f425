#include "core/path_strips.h"

#include "core/integer.h"

/* Strips of equal height take less than tall ones with a remainder. */
static path_strips at_most(path_demand demand, int rows) {
    const int count = divide_up(demand.height, rows);
    rows = divide_up(demand.height, count);
    return (path_strips){rows, count,
                         rows * demand.row_bytes + (count - 1) * demand.checkpoint_bytes};
}

path_strips plan_path_strips(path_demand demand, uint64_t budget) {
    path_strips least = at_most(demand, clamp_int(demand.max_rows, 1, demand.height));
    for (int rows = least.rows - 1; rows > 0 && least.bytes > budget; rows--) {
        const path_strips shorter = at_most(demand, rows);
        if (shorter.bytes < least.bytes)
            least = shorter;
    }
    return least;
}
