/* Both views are shrunk to about SHRUNK_PIXELS. The strongest corner in each cell of the left one
 * is then compared with every corner of the right one, by the patches around them. */
#include "features/corners.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/arena.h"
#include "core/integer.h"

enum {
    SHRUNK_PIXELS = 64000,
    PATCH_SIDE = 8, /* in samples, which are two pixels apart */
    PATCH_SAMPLES = PATCH_SIDE * PATCH_SIDE,
    BORDER = PATCH_SIDE - 1,
    LEFT_CELL = 12,
    RIGHT_CELL = 3,        /* small enough to keep nearly every corner */
    RATIO_PERCENT = 75,    /* Lowe's ratio test: the best cost against the second best */
    CLOSE_DIFFERENCE = 20, /* grey levels between the samples of patches that look alike */
    SUPPORT_NEEDED = 2,
    EDGE_CONTRAST = 4, /* grey levels across two pixels; more than noise leaves after smoothing */
    PIXELS_PER_EDGE = 500 /* a view with fewer edges is blank */
};

typedef struct plane {
    int width, height;
    float *values;
} plane;

typedef struct workspace {
    int step;
    plane grey;
    plane xx, xy, yy; /* products of gradients; xx then becomes the corner strength */
    plane scratch;
    uint32_t *column_sums;
} workspace;

typedef struct corner {
    uint8_t patch[PATCH_SAMPLES];
    int x, y;
} corner;

typedef struct corner_list {
    corner *items;
    int count;
} corner_list;

static float *row_of(const plane *image, int y) {
    return image->values + (size_t)y * (size_t)image->width;
}

static void shrink(workspace *work, const uint8_t *rows, size_t stride) {
    const int step = work->step, columns = work->grey.width * step;
    uint32_t *restrict sums = work->column_sums;
    for (int y = 0; y < work->grey.height; y++) {
        memset(sums, 0, (size_t)columns * sizeof *sums);
        for (int i = 0; i < step; i++, rows += stride)
            for (int x = 0; x < columns; x++)
                sums[x] += rows[x];
        for (int x = 0; x < work->grey.width; x++) {
            uint32_t sum = 0;
            for (int i = 0; i < step; i++)
                sum += sums[x * step + i];
            row_of(&work->grey, y)[x] = (float)sum * (1 / (float)(step * step));
        }
    }
}

/* Weights of 1, 2, 1 each way. */
static void smooth(plane *image, plane *scratch) {
    const int width = image->width;
    float *restrict sums = scratch->values;
    for (int y = 0; y < image->height; y++, sums += width) {
        const float *above = row_of(image, max_int(y - 1, 0)), *row = row_of(image, y);
        const float *below = row_of(image, min_int(y + 1, image->height - 1));
        for (int x = 0; x < width; x++)
            sums[x] = (above[x] + 2 * row[x] + below[x]) / 4;
    }
    for (int y = 0; y < image->height; y++) {
        const float *sum = row_of(scratch, y);
        float *restrict row = row_of(image, y);
        for (int x = 1; x < width - 1; x++)
            row[x] = (sum[x - 1] + 2 * sum[x] + sum[x + 1]) / 4;
    }
}

static bool is_blank(const plane *grey) {
    int edges = 0;
    for (int y = 0; y < grey->height; y++)
        for (int x = 2; x < grey->width; x++)
            edges += fabsf(row_of(grey, y)[x] - row_of(grey, y)[x - 2]) > EDGE_CONTRAST;
    return edges <= grey->width * grey->height / PIXELS_PER_EDGE;
}

/* Harris's measure, which is positive where the gradients nearby point more than one way. */
static void measure_corners(workspace *work) {
    const int width = work->grey.width, pixels = width * work->grey.height;
    const float *grey = work->grey.values;
    float *xx = work->xx.values, *xy = work->xy.values, *yy = work->yy.values;
    memset(work->xx.values, 0, (size_t)pixels * sizeof(float));
    memset(work->xy.values, 0, (size_t)pixels * sizeof(float));
    memset(work->yy.values, 0, (size_t)pixels * sizeof(float));
    for (int i = width; i < pixels - width; i++) {
        const float along = grey[i + 1] - grey[i - 1], down = grey[i + width] - grey[i - width];
        xx[i] = along * along;
        xy[i] = along * down;
        yy[i] = down * down;
    }
    smooth(&work->xx, &work->scratch);
    smooth(&work->xy, &work->scratch);
    smooth(&work->yy, &work->scratch);
    for (int i = 0; i < pixels; i++)
        xx[i] = xx[i] * yy[i] - xy[i] * xy[i] - (xx[i] + yy[i]) * (xx[i] + yy[i]) / 25;
}

static bool is_peak(const plane *strength, int x, int y) {
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            if (row_of(strength, y + j)[x + i] > row_of(strength, y)[x])
                return false;
    return true;
}

static bool find_in_cell(const plane *strength, int left, int top, int cell, corner *found) {
    float strongest = 0;
    for (int y = top; y < min_int(top + cell, strength->height - BORDER); y++) {
        for (int x = left; x < min_int(left + cell, strength->width - BORDER); x++) {
            if (row_of(strength, y)[x] > strongest) {
                strongest = row_of(strength, y)[x];
                found->x = x;
                found->y = y;
            }
        }
    }
    return strongest > 0 && is_peak(strength, found->x, found->y);
}

/* The descriptor is a patch, normalised from black to white so that exposure does not matter. */
static void describe_corner(const plane *grey, corner *place) {
    float samples[PATCH_SAMPLES], darkest = UINT8_MAX, brightest = 0;
    for (int i = 0; i < PATCH_SAMPLES; i++) {
        const float *row = row_of(grey, place->y - BORDER + i / PATCH_SIDE * 2);
        samples[i] = row[place->x - BORDER + i % PATCH_SIDE * 2];
        darkest = samples[i] < darkest ? samples[i] : darkest;
        brightest = samples[i] > brightest ? samples[i] : brightest;
    }
    const float gain = UINT8_MAX / (brightest - darkest + 0.1f);
    for (int i = 0; i < PATCH_SAMPLES; i++)
        place->patch[i] = (uint8_t)((samples[i] - darkest) * gain);
}

/* Returns whether the view is blank. */
static bool find_corners(workspace *work, const uint8_t *image, size_t stride, int cell,
                         corner_list *corners) {
    shrink(work, image, stride);
    smooth(&work->grey, &work->scratch);
    measure_corners(work);
    for (int top = BORDER; top < work->grey.height - BORDER; top += cell)
        for (int left = BORDER; left < work->grey.width - BORDER; left += cell)
            if (find_in_cell(&work->xx, left, top, cell, &corners->items[corners->count]))
                describe_corner(&work->grey, &corners->items[corners->count++]);
    return is_blank(&work->grey);
}

/* Gives the lowest cost too, even if it is not unique. */
static const corner *find_best_match(const corner *wanted, const corner_list *candidates,
                                     int *lowest) {
    const corner *partner = NULL;
    int best = UINT8_MAX * PATCH_SAMPLES, second_best = best;
    for (int index = 0; index < candidates->count; index++) {
        const corner *candidate = &candidates->items[index];
        int cost = 0;
        for (int i = 0; i < PATCH_SAMPLES; i++)
            cost += abs(wanted->patch[i] - candidate->patch[i]);
        second_best = min_int(second_best, max_int(cost, best));
        partner = cost < best ? candidate : partner;
        best = min_int(cost, best);
    }
    *lowest = best;
    return 100 * best < RATIO_PERCENT * second_best ? partner : NULL;
}

static void pair_corners(const corner_list *left, const corner_list *right,
                         corner_matches *matches) {
    const int step = matches->step;
    for (int i = 0; i < left->count && matches->count < MAX_CORNER_MATCHES; i++) {
        int cost;
        const corner *from = &left->items[i], *to = find_best_match(from, right, &cost);
        matches->tried++;
        matches->repeated += !to && cost <= CLOSE_DIFFERENCE * PATCH_SAMPLES;
        if (to)
            matches->items[matches->count++] =
                (corner_match){.x = from->x * step + step / 2,
                               .y = from->y * step + step / 2,
                               .dx = (float)((to->x - from->x) * step),
                               .dy = (float)((to->y - from->y) * step)};
    }
}

static bool supports(const corner_match *a, const corner_match *b, int step) {
    const int nearby = 5 * LEFT_CELL * step;
    return a != b && abs(a->x - b->x) <= nearby && abs(a->y - b->y) <= nearby &&
           fabsf(a->dx - b->dx) <= (float)(6 * step) && fabsf(a->dy - b->dy) <= (float)(2 * step);
}

static void keep_supported(corner_matches *matches) {
    const corner_matches all = *matches;
    matches->count = 0;
    for (int i = 0; i < all.count; i++) {
        int support = 0;
        for (int j = 0; j < all.count && support < SUPPORT_NEEDED; j++)
            support += supports(&all.items[i], &all.items[j], all.step);
        if (support >= SUPPORT_NEEDED)
            matches->items[matches->count++] = all.items[i];
    }
}

static plane allocate_plane(arena *memory, int width, int height) {
    return (plane){width, height,
                   arena_take(memory, (size_t)width * (size_t)height, sizeof(float))};
}

static corner_list allocate_corners(arena *memory, const plane *image, int cell) {
    const size_t cells = (size_t)divide_up(image->width, cell) * divide_up(image->height, cell);
    return (corner_list){arena_take(memory, cells, sizeof(corner)), 0};
}

bool match_corners(const grey_pair *pair, corner_matches *matches) {
    const int wanted_step = (int)ceil(sqrt((double)pair->width * pair->height / SHRUNK_PIXELS));
    const int step = min_int(wanted_step, min_int(pair->width, pair->height));
    arena memory = {0};
    workspace work = {.step = step,
                      .column_sums = arena_take(&memory, pair->width, sizeof(uint32_t))};
    plane *const planes[] = {&work.grey, &work.xx, &work.xy, &work.yy, &work.scratch};
    for (size_t i = 0; i < COUNT_OF(planes); i++)
        *planes[i] = allocate_plane(&memory, pair->width / step, pair->height / step);
    corner_list left = allocate_corners(&memory, &work.grey, LEFT_CELL);
    corner_list right = allocate_corners(&memory, &work.grey, RIGHT_CELL);
    const bool done = !memory.failed;
    if (done) {
        *matches = (corner_matches){.step = step};
        matches->one_blank |= find_corners(&work, pair->left, pair->left_stride, LEFT_CELL, &left);
        matches->one_blank |=
            find_corners(&work, pair->right, pair->right_stride, RIGHT_CELL, &right);
        pair_corners(&left, &right, matches);
        keep_supported(matches);
    }
    arena_free(&memory);
    return done;
}
