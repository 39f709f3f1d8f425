/* Both images are shrunk to at most MAX_WIDTH columns and reduced to their horizontal gradients.
 * Every SCAN_STEP-th row is then block-matched, as one scan. The inner loops run along x on 8- and
 * 16-bit values, so that compilers vectorise them. */
#include "features/coarse.h"

#include "core/error.h"
#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WIDTH = 320,
    VECTOR = 16,
    PITCH = MAX_WIDTH + VECTOR, /* lets loops run to the end of a vector */
    MAX_HEIGHT = 400,
    MIN_HEIGHT = 32, /* wide, flat images keep this many rows if they have them */
    RADIUS = 3,
    WINDOW = 2 * RADIUS + 1,
    SCAN_STEP = 3,
    MAX_SCANS = MAX_HEIGHT / SCAN_STEP + 1,
    GRADIENT_LIMIT = 18, /* WINDOW differences of gradients add up within a byte */
    UNIQUENESS = 25,     /* percent by which the second best must cost more */
    SUPPORT_COLUMNS = 5,
    SUPPORT_SCANS = 2,
    SUPPORT_NEEDED = 8,
    NO_MATCH = INT16_MAX
};

/* The shrunken pair, and one disparity or NO_MATCH for each column of each scan. */
typedef struct coarse_grid {
    int step_x, step_y;
    int width, height, scans;
    int max_disparity; /* the largest disparity searched, either way */
    uint8_t left[MAX_HEIGHT][PITCH], right[MAX_HEIGHT][PITCH];
    int16_t disparity[MAX_SCANS][MAX_WIDTH];
    int16_t gradient[MAX_HEIGHT][MAX_WIDTH];
    uint16_t column_sums[STEREO_MAX_SIDE];
} coarse_grid;

/* One scan's winner-takes-all state, by left column. */
typedef struct winner_state {
    int16_t best[MAX_WIDTH], disparity[MAX_WIDTH];
    int16_t second_best[MAX_WIDTH];  /* the best cost that is not next to `disparity` */
    int16_t earlier_best[MAX_WIDTH]; /* `best` before the latest disparity */
    int16_t right_best[MAX_WIDTH];   /* by right column */
} winner_state;

static void lay_out(coarse_grid *grid, int width, int height) {
    grid->step_x = divide_up(width, MAX_WIDTH);
    grid->step_y =
        max_int(min_int(grid->step_x, height / MIN_HEIGHT), divide_up(height, MAX_HEIGHT));
    grid->width = width / grid->step_x;
    grid->height = height / grid->step_y;
    grid->scans = divide_up(grid->height, SCAN_STEP);
    grid->max_disparity = min_int(grid->width / 2, STEREO_DISPARITY_LIMIT / grid->step_x + 1);
}

/* Averages step_y rows, in sixteenths of a grey level. Along x the filter is a tent: under a box,
 * fine texture would alias, and no longer match where a disparity falls between two steps. */
static void shrink_row(coarse_grid *grid, const uint8_t *rows, size_t stride, int *means) {
    const int step = grid->step_x, columns = grid->width * step;
    uint16_t *restrict sums = grid->column_sums;
    memset(sums, 0, (size_t)columns * sizeof *sums);
    for (int y = 0; y < grid->step_y; y++, rows += stride)
        for (int x = 0; x < columns; x++)
            sums[x] += rows[x];
    const uint64_t scale = (UINT64_C(16) << 32) / (uint64_t)(step * step * grid->step_y);
    uint32_t rising = 0; /* the previous block's share */
    for (int i = 0; i < step; i++)
        rising += (uint32_t)i * sums[0];
    for (int x = 0; x < grid->width; x++, sums += step) {
        uint32_t partial = 0, falling = 0;
        for (int i = 0; i < step; i++) {
            partial += sums[i];
            falling += partial;
        }
        means[x] = (int)((rising + falling) * scale >> 32);
        rising = partial * (uint32_t)step - falling;
    }
}

/* Fills grid->gradient with two columns minus the two before. Returns its mean magnitude. */
static int take_gradients(coarse_grid *grid, const uint8_t *image, size_t stride) {
    const int width = grid->width;
    int total = 0, means[MAX_WIDTH + 3] = {0};
    for (int y = 0; y < grid->height; y++) {
        shrink_row(grid, image + (size_t)y * (size_t)grid->step_y * stride, stride, means + 1);
        means[0] = means[1];
        means[width + 2] = means[width + 1] = means[width];
        for (int x = 0; x < width; x++) {
            const int gradient = (means[x + 3] + means[x + 2] - means[x + 1] - means[x]) / 2;
            grid->gradient[y][x] = (int16_t)gradient;
            total += abs(gradient);
        }
    }
    return total / max_int(width * grid->height, 1);
}

/* Gradients saturate softly, relative to the image's own contrast: exposure drops out, and faint
 * texture counts beside strong edges. */
static void extract_texture(coarse_grid *grid, const uint8_t *image, size_t stride,
                            uint8_t (*texture)[PITCH]) {
    const int knee = take_gradients(grid, image, stride) + 4;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            const int gradient = grid->gradient[y][x];
            texture[y][x] = (uint8_t)(GRADIENT_LIMIT +
                                      (GRADIENT_LIMIT + 1) * gradient / (abs(gradient) + knee));
        }
}

static void sum_columns(const uint8_t *const *left, const uint8_t *const *right, int first,
                        int disparity, int count, int16_t *restrict sums) {
    for (int x = 0; x < count; x++) {
        uint8_t sum = 0;
        for (int row = 0; row < WINDOW; row++) {
            const uint8_t a = left[row][first + x], b = right[row][first - disparity + x];
            const uint8_t high = a > b ? a : b, low = a > b ? b : a;
            sum += (uint8_t)(high - low);
        }
        sums[x] = sum;
    }
}

static int16_t min_cost(int16_t a, int16_t b) {
    return (int16_t)(a < b ? a : b);
}

/* Winner-takes-all: enters one disparity for `count` windows, of which the first is centred on
 * column `first`. */
static void update_winners(winner_state *restrict search, const int16_t *restrict sums, int first,
                           int count, int16_t disparity) {
    const int16_t previous = (int16_t)(disparity - 1);
    int16_t *restrict right_best = search->right_best + first - disparity;
    for (int i = 0; i < count; i++) {
        int16_t cost = 0;
        for (int column = 0; column < WINDOW; column++)
            cost = (int16_t)(cost + sums[i + column]);
        const int x = first + i;
        const int16_t best = search->best[x], winner = search->disparity[x];
        const int16_t earlier = search->earlier_best[x];
        const int16_t second_best =
            min_cost(search->second_best[x], (int16_t)(winner == previous ? INT16_MAX : cost));
        search->second_best[x] = (int16_t)(cost < best ? earlier : second_best);
        search->disparity[x] = (int16_t)(cost < best ? disparity : winner);
        search->earlier_best[x] = best;
        search->best[x] = min_cost(cost, best);
        right_best[i] = min_cost(cost, right_best[i]);
    }
}

static bool is_unique_and_consistent(const winner_state *search, int x) {
    const int best = search->best[x], second_best = search->second_best[x];
    return second_best != INT16_MAX && second_best * 100 > (best + WINDOW) * (100 + UNIQUENESS) &&
           search->right_best[x - search->disparity[x]] == best;
}

static int scan_row(const coarse_grid *grid, int scan) {
    return min_int(scan * SCAN_STEP + SCAN_STEP / 2, grid->height - 1);
}

static void match_scan(coarse_grid *grid, int scan) {
    const uint8_t *left[WINDOW], *right[WINDOW];
    for (int row = 0; row < WINDOW; row++) {
        const int y = clamp_int(scan_row(grid, scan) + row - RADIUS, 0, grid->height - 1);
        left[row] = grid->left[y];
        right[row] = grid->right[y];
    }
    winner_state search;
    for (int x = 0; x < MAX_WIDTH; x++)
        search.best[x] = search.disparity[x] = search.second_best[x] = search.earlier_best[x] =
            search.right_best[x] = INT16_MAX;
    int16_t sums[MAX_WIDTH] = {0};
    for (int disparity = -grid->max_disparity; disparity <= grid->max_disparity; disparity++) {
        const int first = max_int(disparity, 0), overlap = grid->width - abs(disparity);
        if (overlap < WINDOW)
            continue;
        sum_columns(left, right, first, disparity, round_up(overlap, VECTOR), sums);
        update_winners(&search, sums, first + RADIUS, overlap - 2 * RADIUS, (int16_t)disparity);
    }
    for (int x = 0; x < grid->width; x++)
        grid->disparity[scan][x] =
            (int16_t)(is_unique_and_consistent(&search, x) ? search.disparity[x] : NO_MATCH);
}

/* Neighbours in one scan share most of their window, and so their mistakes. Only other scans
 * count, unless the image has none. */
static bool is_supported(const coarse_grid *grid, int scan, int x) {
    const int disparity = grid->disparity[scan][x];
    const int first = max_int(x - SUPPORT_COLUMNS, 0);
    const int last = min_int(x + SUPPORT_COLUMNS, grid->width - 1);
    const int last_scan = min_int(scan + SUPPORT_SCANS, grid->scans - 1);
    int support = 0;
    for (int other = max_int(scan - SUPPORT_SCANS, 0); other <= last_scan; other++) {
        if (other == scan && grid->scans > 1)
            continue;
        for (int column = first; column <= last; column++)
            support += abs(grid->disparity[other][column] - disparity) <= 1;
        if (support >= SUPPORT_NEEDED)
            return true;
    }
    return false;
}

static void collect(const coarse_grid *grid, coarse_matches *matches) {
    for (int scan = 0; scan < grid->scans; scan++)
        for (int x = 0; x < grid->width; x++) {
            if (grid->disparity[scan][x] == NO_MATCH)
                continue;
            const coarse_match match = {
                .x = x * grid->step_x,
                .y = scan_row(grid, scan) * grid->step_y + grid->step_y / 2,
                .disparity = grid->disparity[scan][x] * grid->step_x,
                .supported = is_supported(grid, scan, x),
            };
            coarse_match *end = &matches->items[matches->count + matches->unsupported];
            *end = match;
            if (match.supported) {
                *end = matches->items[matches->count];
                matches->items[matches->count++] = match;
            } else {
                matches->unsupported++;
            }
        }
}

stereo_status match_coarsely(const grey_pair *pair, coarse_matches *matches, stereo_error *error) {
    coarse_grid *grid = calloc(1, sizeof *grid);
    coarse_match *items = malloc(sizeof *items * MAX_SCANS * MAX_WIDTH);
    if (!grid || !items) {
        free(grid);
        free(items);
        return FAIL(error, STEREO_ERROR_MEMORY,
                    "out of memory while estimating the disparity range; free some, or give the "
                    "range yourself");
    }
    lay_out(grid, pair->width, pair->height);
    *matches =
        (coarse_matches){.items = items, .tried = grid->width * grid->scans, .step = grid->step_x};
    extract_texture(grid, pair->left, pair->left_stride, grid->left);
    extract_texture(grid, pair->right, pair->right_stride, grid->right);
    for (int scan = 0; scan < grid->scans; scan++)
        match_scan(grid, scan);
    collect(grid, matches);
    free(grid);
    return STEREO_OK;
}
