#include "io/draw/depth_picture.h"

#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "io/image/raster.h"
#include "io/maps/disparity_map.h"

enum {
    OUTLIER_DIVISOR = 200,                  /* this share at each end is clipped */
    NARROWEST_SPAN = 4 * STEREO_FIXED_SCALE /* so that a flat scene's noise is not stretched */
};

/* The disparities that become black and white. */
typedef struct grey_scale {
    int black, white;
} grey_scale;

/* `counts` is zeroed, with an item for each 16-bit value. */
static grey_scale choose_scale(disparity_map map, uint32_t *counts) {
    for (int y = 0; y < map.height; y++)
        for (int x = 0; x < map.width; x++)
            counts[fixed_disparity(map, x, y) - STEREO_FIXED_INVALID]++;
    const size_t clipped = ((size_t)map.width * map.height - counts[0]) / OUTLIER_DIVISOR;
    int low = 1, high = UINT16_MAX;
    for (size_t seen = counts[low]; seen <= clipped && low < high;)
        seen += counts[++low];
    for (size_t seen = counts[high]; seen <= clipped && high > low;)
        seen += counts[--high];
    const int widening = max_int(NARROWEST_SPAN - (high - low), 0) / 2;
    return (grey_scale){low + STEREO_FIXED_INVALID - widening,
                        high + STEREO_FIXED_INVALID + widening};
}

/* A hole takes the darker of its ends, since most holes are background that one view hides. Returns
 * false, and writes nothing, if the row is all hole. */
static bool shade_row(disparity_map map, grey_scale scale, int y, uint8_t *row) {
    const int span = scale.white - scale.black;
    int done = 0;
    for (int x = 0; x < map.width; x++) {
        const int disparity = fixed_disparity(map, x, y);
        if (disparity == STEREO_FIXED_INVALID)
            continue;
        row[x] = (clamp_int(disparity - scale.black, 0, span) * UINT8_MAX + span / 2) / span;
        if (done < x)
            memset(row + done, done ? min_int(row[done - 1], row[x]) : row[x], x - done);
        done = x + 1;
    }
    if (done)
        memset(row + done, row[done - 1], map.width - done);
    return done > 0;
}

/* An empty row repeats the one above, or at the top the first that is not empty. */
static void shade_map(disparity_map map, grey_scale scale, uint8_t *grey) {
    const size_t width = map.width;
    bool started = false;
    for (int y = 0; y < map.height; y++) {
        uint8_t *row = grey + y * width;
        const bool shaded = shade_row(map, scale, y, row);
        if (!shaded && started)
            memcpy(row, row - width, width);
        for (int above = 0; shaded && !started && above < y; above++)
            memcpy(grey + above * width, row, width);
        started |= shaded;
    }
}

/* Two neighbours of a small image, and the second's share of a pixel of the large one. */
typedef struct blend {
    int first, second;
    float share;
} blend;

static blend blend_at(int place, int factor, int small_size) {
    const float centre = ((float)place + 0.5f) / (float)factor - 0.5f;
    const int first = min_int((int)centre, small_size - 1);
    return (blend){first, min_int(first + 1, small_size - 1),
                   centre > 0 ? centre - (float)first : 0};
}

static float mix(float first, float second, float share) {
    return first + share * (second - first);
}

typedef struct small_picture {
    const uint8_t *grey;
    int width, height, factor;
} small_picture;

static void enlarge_row(const raster *self, int y, void *row) {
    const small_picture *small = self->source;
    const blend down = blend_at(y, small->factor, small->height);
    const uint8_t *above = small->grey + (size_t)down.first * small->width;
    const uint8_t *below = small->grey + (size_t)down.second * small->width;
    for (int x = 0; x < self->width; x++) {
        const blend across = blend_at(x, small->factor, small->width);
        const float upper = mix(above[across.first], above[across.second], across.share);
        const float lower = mix(below[across.first], below[across.second], across.share);
        ((uint8_t *)row)[x] = (uint8_t)(mix(upper, lower, down.share) + 0.5f);
    }
}

bool depth_picture_write(const output_file *file, const stereo_result *result) {
    const disparity_map map = disparity_map_of(result);
    uint32_t *counts = calloc(UINT16_MAX + 1, sizeof *counts);
    uint8_t *grey = calloc(map.height, map.width);
    bool done = counts && grey;
    if (done) {
        shade_map(map, choose_scale(map, counts), grey);
        const small_picture small = {grey, map.width, map.height,
                                     max_int(result->params->downscale, 1)};
        const raster rows = {.width = result->full_width,
                             .height = result->full_height,
                             .source = &small,
                             .fill_row = enlarge_row};
        done = write_png(file->stream, &rows, SAMPLES_GREY8);
    }
    free(counts);
    free(grey);
    return done;
}
