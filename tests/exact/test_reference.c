/* The reference equals the rules, written out by brute force. */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/census.h"
#include "core/integer.h"
#include "core/penalties.h"
#include "support/compare.h"

enum {
    MAX_WIDTH = 40,
    MAX_HEIGHT = 14,
    MAX_PIXELS = MAX_WIDTH * MAX_HEIGHT,
    MAX_RANGE = 24
};

static const stereo_config reference = {.backend = STEREO_BACKEND_REFERENCE};

static int pixel(test_pair pair, bool right, int x, int y) {
    x = clamp_int(x, 0, pair.width - 1);
    y = clamp_int(y, 0, pair.height - 1);
    return right ? pair.right[y * pair.right_stride + x] : pair.left[y * pair.left_stride + x];
}

static int filtered(test_pair pair, int cap, bool right, int x, int y) {
    if (!cap)
        return pixel(pair, right, x, y);
    x = clamp_int(x, 0, pair.width - 1);
    y = clamp_int(y, 0, pair.height - 1);
    int gradient = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            gradient += i * (2 - abs(j)) * pixel(pair, right, x + i, y + j);
    return clamp_int(gradient, -cap, cap);
}

/* How many of the descriptor's tests differ between left pixel x and right pixel `partner`. */
static int census_cost(test_pair pair, int x, int y, int partner) {
    int cost = 0;
#define I(right, i, j) pixel(pair, right, ((right) ? partner : x) + (i), y + (j))
#define G(right, i, j)                                                                             \
    filtered(pair, CENSUS_GRADIENT_CAP, right, ((right) ? partner : x) + (i), y + (j))
#define BRIGHTER(i, j) cost += (I(false, i, j) > I(false, 0, 0)) != (I(true, i, j) > I(true, 0, 0));
#define STEEPER(i, j) cost += (G(false, i, j) > G(false, 0, 0)) != (G(true, i, j) > G(true, 0, 0));
#define ABOVE(i, j, t) cost += (G(false, i, j) > (t)) != (G(true, i, j) > (t));
    CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)
    return cost;
}

static int census_costs[MAX_HEIGHT][MAX_WIDTH][MAX_RANGE],
    path_sums[MAX_HEIGHT][MAX_WIDTH][MAX_RANGE];

/* Walks one path from its start, trying every change of disparity at every step. */
static void add_path(test_pair pair, const stereo_params *params, int x, int y, int dx, int dy) {
    const penalty_table penalties = penalties_for(params);
    int before[MAX_RANGE] = {0}, lowest = 0;
    for (; 0 <= x && x < pair.width && 0 <= y && y < pair.height; x += dx, y += dy) {
        const penalty change =
            penalties.at_step[abs(pixel(pair, false, x, y) - pixel(pair, false, x - dx, y - dy))];
        int now[MAX_RANGE] = {0};
        for (int i = 0; i < params->disparities; i++) {
            int best = before[i];
            for (int from = 0; from < params->disparities; from++)
                best = min_int(best, before[from] + (abs(from - i) > 1 ? change.p2 : change.p1));
            now[i] = census_costs[y][x][i] + best - lowest;
            path_sums[y][x][i] += now[i];
        }
        memcpy(before, now, sizeof now);
        lowest = INT_MAX;
        for (int i = 0; i < params->disparities; i++)
            lowest = min_int(lowest, now[i]);
    }
}

static void sum_paths(test_pair pair, const stereo_params *params) {
    memset(path_sums, 0, sizeof path_sums);
    for (int y = 0; y < pair.height; y++) {
        for (int x = 0; x < pair.width; x++)
            for (int i = 0; i < params->disparities; i++)
                census_costs[y][x][i] = census_cost(
                    pair, x, y, clamp_int(x - params->min_disparity - i, 0, pair.width - 1));
        add_path(pair, params, 0, y, +1, 0);
        add_path(pair, params, pair.width - 1, y, -1, 0);
    }
    for (int x = 0; x < pair.width; x++) {
        add_path(pair, params, x, 0, 0, +1);
        add_path(pair, params, x, pair.height - 1, 0, -1);
    }
}

/* -1 if d does not compete. */
static int cost_of(test_pair pair, const stereo_params *params, int x, int y, int d) {
    if (d < params->min_disparity || d >= params->min_disparity + params->disparities ||
        x - d < 0 || x - d >= pair.width)
        return -1;
    if (params->method == STEREO_METHOD_SGM)
        return path_sums[y][x][d - params->min_disparity];
    int cost = 0;
    for (int j = -params->window / 2; j <= params->window / 2; j++)
        for (int i = -params->window / 2; i <= params->window / 2; i++)
            cost += abs(filtered(pair, params->prefilter_cap, false, x + i, y + j) -
                        filtered(pair, params->prefilter_cap, true, x + i - d, y + j));
    return cost;
}

static int best_match(test_pair pair, const stereo_params *params, int x, int y, int *lowest) {
    int room[MAX_RANGE + 2] = {0}, *costs = room + 1, best = -1;
    for (int i = -1; i <= params->disparities; i++) {
        costs[i] = cost_of(pair, params, x, y, params->min_disparity + i);
        if (costs[i] >= 0 && (best < 0 || costs[i] < costs[best]))
            best = i;
    }
    if (best < 0)
        return STEREO_FIXED_INVALID;
    *lowest = costs[best];
    for (int i = 0; i < params->disparities && params->uniqueness; i++)
        if (costs[i] >= 0 && abs(i - best) > 1 &&
            100 * (costs[i] - *lowest) <= params->uniqueness * *lowest)
            return STEREO_FIXED_INVALID;
    const int below = costs[best - 1], above = costs[best + 1];
    const bool fits = params->subpixel && below >= 0 && above >= 0;
    const long offset = fits ? lround(8.0 * (below - above) / (fmax(below, above) - *lowest)) : 0;
    return (params->min_disparity + best) * 16 + (int)offset;
}

static int whole(int disparity) {
    return (int)floor(disparity / 16.0 + 0.5);
}

static bool is_consistent(const int *row, const int *costs, int width, int x, int tolerance) {
    int winner = x;
    for (int other = 0; other < width; other++)
        if (row[other] != STEREO_FIXED_INVALID && other - whole(row[other]) == x - whole(row[x]) &&
            (costs[other] < costs[winner] || (costs[other] == costs[winner] && other < winner)))
            winner = other;
    return abs(whole(row[winner]) - whole(row[x])) <= tolerance;
}

/* Spreads the lowest label through each region until nothing changes. */
static void remove_speckles(int16_t *map, int width, int pixels, const stereo_params *params) {
    int label[MAX_PIXELS] = {0}, size[MAX_PIXELS] = {0};
    for (int i = 0; i < pixels; i++)
        label[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int link = 0; link < 2 * pixels; link++) {
            const int a = link / 2, b = link % 2 ? a + width : a + 1;
            if (b >= pixels || (link % 2 == 0 && b % width == 0) || label[a] == label[b] ||
                map[a] == STEREO_FIXED_INVALID || map[b] == STEREO_FIXED_INVALID ||
                abs(map[a] - map[b]) >
                    max_int(16 * params->speckle_range - params->subpixel * params->speckle_margin,
                            0))
                continue;
            label[a] = label[b] = min_int(label[a], label[b]);
            changed = true;
        }
    }
    for (int i = 0; i < pixels; i++)
        size[label[i]]++;
    for (int i = 0; i < pixels; i++)
        if (size[label[i]] <= params->speckle_size)
            map[i] = STEREO_FIXED_INVALID;
}

static void brute_force(test_pair pair, const stereo_params *params, int16_t *map) {
    if (params->method == STEREO_METHOD_SGM)
        sum_paths(pair, params);
    for (int y = 0; y < pair.height; y++) {
        int row[MAX_WIDTH] = {0}, costs[MAX_WIDTH] = {0};
        for (int x = 0; x < pair.width; x++)
            row[x] = best_match(pair, params, x, y, &costs[x]);
        for (int x = 0; x < pair.width; x++) {
            const bool kept = params->lr_tolerance < 0 || row[x] == STEREO_FIXED_INVALID ||
                              is_consistent(row, costs, pair.width, x, params->lr_tolerance);
            map[y * pair.width + x] = (int16_t)(kept ? row[x] : STEREO_FIXED_INVALID);
        }
    }
    remove_speckles(map, pair.width, pair.width * pair.height, params);
}

static void equals_brute_force(void **state) {
    (void)state;
    rng random = rng_for(1);
    for (int i = 0; i < test_rounds(160); i++) {
        stereo_params params = random_params(&random, MAX_RANGE);
        if (i % 8)
            params.window = params.window / 8 * 2 + 1;
        params.speckle_size %= 40;
        /* tests/dense, tests/screen and tests/temporal have the rules of these. */
        params.align_rows = params.fill = params.min_confidence = 0;
        params.min_texture = params.range_check = params.temporal = 0;
        params.method = i % 3 ? STEREO_METHOD_SAD : STEREO_METHOD_SGM;
        vary_penalties(&random, &params);
        const int width = rng_between(&random, 1, MAX_WIDTH);
        const int height = rng_between(&random, 1, MAX_HEIGHT);
        const test_pair pair = make_pair(&random, width, height, i / 8 % SCENERY_COUNT, &params);
        int16_t expected[MAX_PIXELS] = {0};
        brute_force(pair, &params, expected);
        int16_t *actual = match_pair(reference, &params, pair);
        expect_same_map(actual, expected, &params, pair);
        free(actual);
        free_pair(pair);
    }
}

static void penalties_fall_with_the_intensity_step(void **state) {
    (void)state;
    const stereo_params params = {.p1 = 20, .p2 = 90};
    const penalty_table table = penalties_for(&params);
    const penalty found[] = {table.at_step[0], table.at_step[8], table.at_step[255]};
    assert_memory_equal(found, ((penalty[]){{20, 90}, {17, 45}, {3, 20}}), sizeof found);
    const penalty_table steep =
        penalties_for(&(stereo_params){.p1 = 20, .p2 = 28, .adaptive_p1 = 1});
    const penalty adapted[] = {steep.at_step[0], steep.at_step[6], steep.at_step[255]};
    assert_memory_equal(adapted, ((penalty[]){{28, 28}, {15, 20}, {1, 20}}), sizeof adapted);
}

static void strips_change_nothing(void **state) {
    (void)state;
    rng random = rng_for(4);
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_RAW, 100);
    for (int i = 0; i < test_rounds(6); i++) {
        const test_pair pair =
            make_pair(&random, 30, rng_between(&random, 70, 90), i % SCENERY_COUNT, &params);
        expect_reference_in_strips(reference, &params, pair, rng_between(&random, 45, 99));
        free_pair(pair);
    }
}

/* Negative and zero disparities are ordinary, and there is no blank band at either edge. */
static void recovers_shifts_up_to_the_edges(void **state) {
    (void)state;
    rng random = rng_for(2);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 64);
    params.min_disparity = -32;
    params.subpixel = 0;
    for (int shift = -5; shift <= 5; shift += 5) {
        const test_pair pair = make_pair(&random, 80, 20, SCENERY_NOISE, &params);
        const int first = max_int(shift, 0), end = pair.width + min_int(shift, 0);
        for (int y = 0; y < pair.height; y++)
            for (int x = first; x < end; x++)
                pair.left[y * pair.left_stride + x] = (uint8_t)pixel(pair, true, x - shift, y);
        int16_t *map = match_pair(reference, &params, pair);
        for (int y = 0; y < pair.height; y++)
            for (int x = first + params.window / 2; x < end - params.window / 2; x++)
                assert_int_equal(map[y * pair.width + x], shift * STEREO_FIXED_SCALE);
        free(map);
        free_pair(pair);
    }
}

static void uniqueness_rejects_what_is_out_of_range(void **state) {
    (void)state;
    rng random = rng_for(3);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 32);
    params.uniqueness = 15;
    const test_pair pair = make_pair(&random, 200, 40, SCENERY_NOISE, &params);
    int16_t *map = match_pair(reference, &params, pair);
    int valid = 0;
    for (int i = 0; i < pair.width * pair.height; i++)
        valid += map[i] != STEREO_FIXED_INVALID;
    assert_in_range(valid, 1, pair.width * pair.height / 10);
    free(map);
    free_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_brute_force),
        cmocka_unit_test(penalties_fall_with_the_intensity_step),
        cmocka_unit_test(strips_change_nothing),
        cmocka_unit_test(recovers_shifts_up_to_the_edges),
        cmocka_unit_test(uniqueness_rejects_what_is_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
