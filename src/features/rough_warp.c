#include "features/rough_warp.h"

#include <string.h>

#include "core/integer.h"
#include "features/corners.h"

enum {
    MOST_PIXELS = 640000,
    TRIALS = 300,
    CONVINCING_CORNERS = 60
};

#define MAX_ROLL 0.4
#define MAX_ZOOM 0.25
#define TOLERANCE 1.5 /* in the pixels that corners are found in */

/* Corners' patches bear a few degrees, so the right view is tried at these angles, in radians. */
static const double ANGLES[] = {0, -0.14, 0.14};

typedef struct workspace {
    const pyramid *images;
    int level;
    uint8_t *turned;
    tie_points points;
    equation *equations;
} workspace;

static bool match_at_angle(workspace *work, double angle) {
    grey_pair pair = work->images->levels[work->level];
    const image_point middle = {pair.width / 2.0, pair.height / 2.0};
    similarity source = {cos(angle), sin(angle), {0, 0}};
    const image_point moved = transformed(&source, middle);
    source.offset = (image_point){middle.x - moved.x, middle.y - moved.y};
    if (angle != 0)
        pair = resample_right(&pair, &source, work->turned);
    corner_matches matches;
    if (!match_corners(&pair, &matches))
        return false;
    work->points.count = matches.count;
    work->points.unit = matches.step << work->level;
    for (int i = 0; i < matches.count; i++) {
        const corner_match *match = &matches.items[i];
        const image_point left = {match->x, match->y};
        const image_point right =
            transformed(&source, (image_point){left.x + match->dx, left.y + match->dy});
        work->points.items[i] =
            (tie_point){at_full_size(left, work->level), at_full_size(right, work->level), 1};
    }
    return true;
}

/* RANSAC for the shift, roll and zoom, with a fixed sequence of samples. */
static void find_consensus(const linear_system *all, double tolerance, double *best) {
    uint32_t random = 1;
    int most = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        equation sample[SIMILARITY_TERMS];
        for (int i = 0; i < SIMILARITY_TERMS; i++) {
            random = random * 1664525 + 1013904223;
            sample[i] = all->equations[(random >> 16) % (uint32_t)all->count];
            sample[i].trust = 1;
        }
        double solution[MAX_UNKNOWNS];
        fit_trusted(&(linear_system){sample, SIMILARITY_TERMS, all->spreads, all->noise},
                    SIMILARITY_TERMS, solution);
        if (fabs(solution[WARP_ROLL]) > MAX_ROLL || fabs(solution[WARP_ZOOM]) > MAX_ZOOM)
            continue;
        const int inliers = count_inliers(all, solution, tolerance);
        if (inliers > most)
            memcpy(best, solution, sizeof solution);
        most = max_int(inliers, most);
    }
}

static rough_warp fit_corners(const workspace *work) {
    const grey_pair *pair = &work->images->levels[0];
    rough_warp found = {.warp.size = {pair->width, pair->height},
                        .matched = work->points.count,
                        .farthest = INFINITY,
                        .nearest = -INFINITY};
    if (found.matched < SIMILARITY_TERMS)
        return found;
    double *solution = found.warp.coefficients;
    const double tolerance = TOLERANCE * work->points.unit;
    linear_system system = row_warp_system(found.warp.size, &work->points, work->equations);
    system.noise = tolerance / 2;
    find_consensus(&system, tolerance, solution);
    robust_fit(&system, WARP_TILT + 1, 2 * tolerance, solution);
    const similarity turn = row_warp_similarity(&found.warp);
    for (int i = 0; i < system.count; i++) {
        if (fabs(equation_error(&system.equations[i], solution)) > tolerance)
            continue;
        const tie_point *point = &work->points.items[i];
        const double disparity = transformed(&turn, point->left).x - point->right.x;
        found.farthest = fmin(found.farthest, disparity);
        found.nearest = fmax(found.nearest, disparity);
        found.agreeing++;
    }
    return found;
}

bool find_rough_warp(const pyramid *images, arena *memory, rough_warp *found) {
    const int level = pyramid_level(images, MOST_PIXELS);
    workspace work = {
        .images = images,
        .level = level,
        .turned = arena_take(memory, images->levels[level].width, images->levels[level].height),
        .points.items = arena_take(memory, MAX_CORNER_MATCHES, sizeof(tie_point)),
        .equations = arena_take(memory, MAX_CORNER_MATCHES, sizeof(equation))};
    *found = (rough_warp){0};
    for (size_t i = 0; i < COUNT_OF(ANGLES) && found->agreeing < CONVINCING_CORNERS; i++) {
        if (memory->failed || !match_at_angle(&work, ANGLES[i]))
            return false;
        const rough_warp tried = fit_corners(&work);
        if (tried.agreeing > found->agreeing)
            *found = tried;
    }
    return true;
}
