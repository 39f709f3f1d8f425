/* The speckle filter. Valid pixels that share a side and differ by at most `range` pixels belong
 * to one region. Regions of at most `max_size` pixels become invalid. */
#include <stdlib.h>
#include <string.h>

#include "reference/reference.h"

/* Lists the region around `seed` by flooding, and returns its size. */
static size_t list_region(extent size, int range, const int16_t *map, uint32_t seed, uint8_t *seen,
                          uint32_t *region) {
    static const int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    size_t count = 0;
    region[count++] = seed;
    seen[seed] = 1;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            const int x = (int)(region[i] % size.width) + sides[side][0];
            const int y = (int)(region[i] / size.width) + sides[side][1];
            if (x < 0 || x >= size.width || y < 0 || y >= size.height)
                continue;
            const uint32_t neighbour = (uint32_t)y * size.width + x;
            if (seen[neighbour] || map[neighbour] == STEREO_FIXED_INVALID ||
                abs(map[neighbour] - map[region[i]]) > range * STEREO_FIXED_SCALE)
                continue;
            seen[neighbour] = 1;
            region[count++] = neighbour;
        }
    }
    return count;
}

void reference_speckle(extent size, int max_size, int range, int16_t *map, uint8_t *seen,
                       uint32_t *region) {
    const uint32_t pixels = (uint32_t)size.width * size.height;
    memset(seen, 0, pixels);
    for (uint32_t seed = 0; seed < pixels; seed++) {
        if (seen[seed] || map[seed] == STEREO_FIXED_INVALID)
            continue;
        const size_t count = list_region(size, range, map, seed, seen, region);
        if (count <= (size_t)max_size)
            for (size_t i = 0; i < count; i++)
                map[region[i]] = STEREO_FIXED_INVALID;
    }
}
