#include "features/misalignment.h"

#include <string.h>

#include "features/tie_points.h"
#include "geometry/drift.h"

enum {
    FEWEST_INLIERS = 24,
    INLIER_PERCENT = 55,
    AGREEING_PERCENT = 50,
    DRIFT_ROUNDS = 3
};

/* In the pixels that the points were measured in. */
#define INLIER_ROWS 1.0
#define WORTH_A_CHANGE 0.2
#define WORTH_A_WARP                                                                               \
    0.75 /* a pair that is off by less was rectified, perhaps better than we can                   \
          */

#define ABOUT_AS_MANY 0.97
#define MAX_TILT 0.45

static const char TOO_FEW_POINTS[] =
    "too few points of one view are found in the other; give two sharp, upright pictures of one "
    "scene with some texture, turned by at most 10 degrees against each other";
static const char NO_COMMON_ROWS[] =
    "no warp brings the views' points into the same rows; move the camera sideways, not up or "
    "forwards, and keep the scene still";

/* Replaces `best` by a fit of fewer terms, if that explains about as many points as the full one.
 * Otherwise a few false matches could decide the terms that the true ones leave open. */
static void prefer_fewer_terms(linear_system *system, int terms, double tolerance,
                               const correction *full, correction *best) {
    const double explained = trust_solution(system, full->terms);
    correction simpler;
    fit_trusted(system, terms, simpler.terms);
    robust_fit(system, terms, tolerance, simpler.terms);
    if (trust_solution(system, simpler.terms) >= ABOUT_AS_MANY * explained)
        *best = simpler;
    trust_solution(system, best->terms);
}

static linear_system fit_warp(const pair_ties *ties, equation *memory, correction *best) {
    linear_system system = row_warp_system(ties->rough.warp.size, &ties->points, memory);
    correction full;
    memcpy(full.terms, ties->rough.warp.coefficients, sizeof full.terms);
    robust_fit(&system, WARP_TERMS, ties->tolerance, full.terms);
    *best = full;
    prefer_fewer_terms(&system, RELATIVE_TERMS, ties->tolerance, &full, best);
    prefer_fewer_terms(&system, SIMILARITY_TERMS, ties->tolerance, &full, best);
    return system;
}

/* Yaw shifts every disparity, so it is corrected only if the rows clearly show it. */
static linear_system fit_drift(const stereo_rig *rig, const pair_ties *ties, equation *memory,
                               correction *best) {
    correction full = {{0}};
    linear_system system;
    for (int round = 0; round < DRIFT_ROUNDS; round++) {
        system = drift_system(rig, &ties->points, full.terms, memory);
        robust_fit(&system, DRIFT_TERMS, round ? ties->tolerance : rig->views[0].height,
                   full.terms);
    }
    *best = full;
    prefer_fewer_terms(&system, DRIFT_YAW, ties->tolerance, &full, best);
    return system;
}

static double worth_correcting(const stereo_rig *rig, const correction *in_use) {
    bool is_resampled = rig && rig->info.warps;
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        is_resampled |= in_use->terms[i] != 0;
    return is_resampled ? WORTH_A_CHANGE : WORTH_A_WARP;
}

static misalignment fit(const pair_ties *ties, const stereo_rig *rig, const correction *in_use,
                        equation *memory) {
    misalignment found = {0};
    const double unit = ties->points.unit;
    const linear_system system =
        rig ? fit_drift(rig, ties, memory, &found.best) : fit_warp(ties, memory, &found.best);
    const int inliers = count_inliers(&system, found.best.terms, INLIER_ROWS * unit);
    if (100 * inliers < INLIER_PERCENT * system.count ||
        100 * ties->rough.agreeing < AGREEING_PERCENT * ties->rough.matched ||
        fabs(found.best.terms[WARP_TILT]) > MAX_TILT)
        found.failure = NO_COMMON_ROWS;
    else if (inliers < FEWEST_INLIERS)
        found.failure = TOO_FEW_POINTS;
    else
        found.is_better = solution_distance(&system, found.best.terms, in_use->terms) >
                          worth_correcting(rig, in_use) * unit;
    return found;
}

bool measure_misalignment(const grey_pair *pair, const stereo_rig *rig, const correction *in_use,
                          misalignment *found) {
    *found = (misalignment){.failure = TOO_FEW_POINTS};
    arena memory = {0};
    pair_ties ties;
    bool done = find_tie_points(pair, &memory, &ties);
    if (done && ties.points.count >= FEWEST_INLIERS) {
        equation *equations = arena_take(&memory, ties.points.count, sizeof *equations);
        if (equations)
            *found = fit(&ties, rig, in_use, equations);
        done = equations != NULL;
    }
    arena_free(&memory);
    return done;
}
