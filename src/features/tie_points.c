/* A rough warp says near which row each corner's partner lies. It is sought there in small copies
 * of the views, and then tracked into the large ones. */
#include "features/tie_points.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "features/track.h"

enum {
    SEARCHED_PIXELS = 160000,
    TRACKED_PIXELS = 3000000, /* larger photographs are rarely sharp to the pixel */
    SMALLEST_SIDE = 32,
    FEWEST_AGREEING = 6,
    CELLS = 1000, /* each gives its best corner */
    SMALLEST_CELL = 5,
    RADIUS = 4, /* of the patches that are compared */
    PATCH_SIDE = 2 * RADIUS,
    BORDER = RADIUS + 3,
    BAND = 3,            /* rows searched above and below the expected one */
    MARGIN_DIVISOR = 16, /* the search passes the known disparities by the width over this */
    RATIO_PERCENT = 85,  /* of the best cost to that of any other column */
    DETAIL_CAP = 31
};

typedef struct row_search {
    grey_pair detail; /* with the right view turned into the left one's frame */
    int farthest, nearest;
    double tilt;
    int *costs; /* the lowest of each column */
} row_search;

/* Each pixel less its surroundings, clipped, so that exposure matters little. */
static const uint8_t *find_detail(const uint8_t *image, size_t stride, extent size, uint8_t *out) {
    memset(out, DETAIL_CAP, (size_t)size.width * size.height);
    for (int y = 2; y < size.height - 2; y++) {
        const uint8_t *row = image + y * stride, *above = row - 2 * stride;
        const uint8_t *below = row + 2 * stride;
        for (int x = 2; x < size.width - 2; x++) {
            const int detail = 4 * row[x] - row[x - 2] - row[x + 2] - above[x] - below[x];
            out[(size_t)y * size.width + x] =
                (uint8_t)(clamp_int(detail / 2, -DETAIL_CAP, DETAIL_CAP) + DETAIL_CAP);
        }
    }
    return out;
}

/* Half the harmonic mean of the gradients' two principal strengths, which an edge lacks. */
static float corner_strength(const grey_pair *pair, int x, int y) {
    const ptrdiff_t stride = (ptrdiff_t)pair->left_stride;
    int xx = 0, xy = 0, yy = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++) {
            const uint8_t *at = pair->left + (y + j) * stride + x + i;
            const int along = at[1] - at[-1], down = at[stride] - at[-stride];
            xx += along * along;
            xy += along * down;
            yy += down * down;
        }
    return (float)((int64_t)xx * yy - (int64_t)xy * xy) / (float)(xx + yy + 1);
}

static bool find_corner(const grey_pair *pair, int left, int top, int cell, image_point *corner) {
    float strongest = 0;
    for (int y = top; y < min_int(top + cell, pair->height - BORDER); y += 2)
        for (int x = left; x < min_int(left + cell, pair->width - BORDER); x += 2) {
            const float strength = corner_strength(pair, x, y);
            if (strength > strongest) {
                strongest = strength;
                *corner = (image_point){x, y};
            }
        }
    return strongest > 0;
}

/* Copies the columns of a patch's width, so that each patch in them is contiguous. */
static void copy_strip(const uint8_t *image, size_t stride, int x, int top, int rows,
                       uint8_t *out) {
    for (int row = 0; row < rows; row++)
        memcpy(out + row * PATCH_SIDE, image + (top + row) * stride + x - RADIUS, PATCH_SIDE);
}

/* The lowest cost within the band around a row of the right view, and its row. */
static int search_column(const grey_pair *detail, const uint8_t *wanted, int x, int *y) {
    const int first = max_int(*y - BAND, RADIUS);
    const int last = min_int(*y + BAND, detail->height - RADIUS);
    uint8_t strip[(PATCH_SIDE + 2 * BAND) * PATCH_SIDE];
    int lowest = INT_MAX;
    if (first > last)
        return lowest;
    copy_strip(detail->right, detail->right_stride, x, first - RADIUS, last - first + PATCH_SIDE,
               strip);
    for (int row = first; row <= last; row++) {
        const uint8_t *patch = strip + (row - first) * PATCH_SIDE;
        int cost = 0;
        for (int i = 0; i < PATCH_SIDE * PATCH_SIDE; i++)
            cost += abs(wanted[i] - patch[i]);
        *y = cost < lowest ? row : *y;
        lowest = min_int(cost, lowest);
    }
    return lowest;
}

static bool find_partner(const row_search *search, image_point corner, image_point *partner) {
    const grey_pair *detail = &search->detail;
    const int x = (int)corner.x, y = (int)corner.y;
    const int first = max_int(x - search->nearest, RADIUS);
    const int last = min_int(x - search->farthest, detail->width - RADIUS);
    uint8_t wanted[PATCH_SIDE * PATCH_SIDE];
    copy_strip(detail->left, detail->left_stride, x, y - RADIUS, PATCH_SIDE, wanted);
    int lowest = INT_MAX;
    for (int column = first; column <= last; column++) {
        int row = (int)(y + search->tilt * (x - column) + 0.5);
        search->costs[column] = search_column(detail, wanted, column, &row);
        if (search->costs[column] < lowest) {
            lowest = search->costs[column];
            *partner = (image_point){column, row};
        }
    }
    if (lowest == INT_MAX)
        return false;
    for (int column = first; column <= last; column++)
        if (abs(column - (int)partner->x) > 2 &&
            (int64_t)search->costs[column] * RATIO_PERCENT <= (int64_t)lowest * 100)
            return false;
    return true;
}

static bool prepare_search(row_search *self, const grey_pair *pair, const similarity *turn,
                           arena *memory) {
    const extent size = {pair->width, pair->height};
    uint8_t *planes[3];
    for (size_t i = 0; i < COUNT_OF(planes); i++)
        planes[i] = arena_take(memory, size.width, size.height);
    self->costs = arena_take(memory, size.width, sizeof *self->costs);
    if (memory->failed)
        return false;
    const grey_pair turned = resample_right(pair, turn, planes[0]);
    self->detail = (grey_pair){find_detail(turned.left, turned.left_stride, size, planes[1]),
                               find_detail(turned.right, turned.right_stride, size, planes[2]),
                               size.width,
                               size.width,
                               size.width,
                               size.height};
    return true;
}

static bool match_cells(const pyramid *images, arena *memory, pair_ties *found) {
    const int level = images->count - 1, finest = pyramid_level(images, TRACKED_PIXELS);
    const grey_pair *pair = &images->levels[level];
    const similarity full_size = row_warp_similarity(&found->rough.warp);
    const similarity turn = similarity_at_level(&full_size, level);
    const int scale = 1 << level, margin = pair->width / MARGIN_DIVISOR;
    const int cell = max_int((int)sqrt((double)pair->width * pair->height / CELLS), SMALLEST_CELL);
    row_search search = {.farthest = (int)found->rough.farthest / scale - margin,
                         .nearest = (int)found->rough.nearest / scale + margin,
                         .tilt = found->rough.warp.coefficients[WARP_TILT]};
    const size_t cells = (size_t)divide_up(pair->width, cell) * divide_up(pair->height, cell);
    found->points = (tie_points){arena_take(memory, cells, sizeof(tie_point)), 0, 1 << finest};
    found->tolerance = BAND * scale;
    if (!prepare_search(&search, pair, &turn, memory))
        return false;
    for (int top = BORDER; top < pair->height - BORDER; top += cell)
        for (int left = BORDER; left < pair->width - BORDER; left += cell) {
            tie_point point = {0};
            if (!find_corner(pair, left, top, cell, &point.left) ||
                !find_partner(&search, point.left, &point.right))
                continue;
            point.right = transformed(&turn, point.right);
            if (track_point(images, level, finest, &turn, &point))
                found->points.items[found->points.count++] = point;
        }
    return true;
}

bool find_tie_points(const grey_pair *pair, arena *memory, pair_ties *found) {
    *found = (pair_ties){0};
    pyramid images;
    if (!pyramid_build(&images, pair, SEARCHED_PIXELS, memory))
        return false;
    const grey_pair *coarsest = &images.levels[images.count - 1];
    if (min_int(coarsest->width, coarsest->height) < SMALLEST_SIDE)
        return true;
    if (!find_rough_warp(&images, memory, &found->rough))
        return false;
    return found->rough.agreeing < FEWEST_AGREEING || match_cells(&images, memory, found);
}
