/* The speckle filter. Valid pixels that share a side and differ by at most params_speckle_step
 * belong to one region. Regions of at most speckle_size pixels become invalid. */
#include <stdlib.h>
#include <string.h>

#include "core/params.h"
#include "reference/reference.h"

typedef struct speckle {
    uint8_t *seen;
} speckle;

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
            if (!contains(size, x, y))
                continue;
            const uint32_t neighbour = (uint32_t)y * size.width + x;
            if (seen[neighbour] || map[neighbour] == STEREO_FIXED_INVALID ||
                abs(map[neighbour] - map[region[i]]) > range)
                continue;
            seen[neighbour] = 1;
            region[count++] = neighbour;
        }
    }
    return count;
}

static void prepare(reference *self, void *state) {
    ((speckle *)state)->seen = arena_take(&self->memory, pixels_in(self->size), 1);
}

static void run(reference *self, void *state) {
    const uint32_t pixels = (uint32_t)pixels_in(self->size);
    int16_t *map = self->measured.disparity;
    uint32_t *region = self->measured.cost; /* reuse the cost buffer */
    uint8_t *seen = memset(((speckle *)state)->seen, 0, pixels);
    for (uint32_t seed = 0; seed < pixels; seed++) {
        if (seen[seed] || map[seed] == STEREO_FIXED_INVALID)
            continue;
        const size_t count =
            list_region(self->size, params_speckle_step(self->params), map, seed, seen, region);
        if (count <= (size_t)self->params->speckle_size)
            for (size_t i = 0; i < count; i++)
                map[region[i]] = STEREO_FIXED_INVALID;
    }
}

const reference_stage REFERENCE_SPECKLE = {run, sizeof(speckle), .prepare = prepare};
