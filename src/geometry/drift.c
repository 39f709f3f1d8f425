#include "geometry/drift.h"

#define ROW_NOISE 0.3 /* pixels */

static const double SPREADS[DRIFT_TERMS] = {
    [DRIFT_PITCH] = 1, [DRIFT_ROLL] = 1, [DRIFT_YAW] = 0.01};

/* Rodrigues' formula. */
static vector3 turned(const double drift[DRIFT_TERMS], vector3 v) {
    const vector3 turn = {drift[DRIFT_PITCH], drift[DRIFT_YAW], drift[DRIFT_ROLL]};
    const double angle = length3(turn);
    if (angle == 0)
        return v;
    const vector3 axis = unit3(turn), aside = cross3(axis, v);
    return sum3(sum3(v, scaled3(aside, sin(angle))), scaled3(cross3(axis, aside), 1 - cos(angle)));
}

/* Between the rectified cameras' frame and that of the views, which a vertical rig transposes. */
static vector3 swap_if_vertical(const stereo_rig *rig, vector3 v) {
    return rig->info.vertical ? (vector3){v.y, v.x, v.z} : v;
}

linear_system drift_system(const stereo_rig *rig, const tie_points *points,
                           const double estimate[DRIFT_TERMS], equation *memory) {
    const stereo_rig_info *info = &rig->info;
    const vector3 focal = swap_if_vertical(rig, (vector3){info->focal_x, info->focal_y, 1});
    const vector3 centre = swap_if_vertical(rig, (vector3){info->centre_x, info->centre_y, 0});
    for (int i = 0; i < points->count; i++) {
        const tie_point *point = &points->items[i];
        const vector3 ray = turned(
            estimate, (vector3){(point->right.x - centre.x - info->disparity_offset) / focal.x,
                                (point->right.y - centre.y) / focal.y, 1});
        const double x = ray.x / ray.z, y = ray.y / ray.z;
        equation *row = &memory[i];
        *row = (equation){.terms = {[DRIFT_PITCH] = -focal.y * (1 + y * y),
                                    [DRIFT_ROLL] = focal.y * x,
                                    [DRIFT_YAW] = focal.y * x * y},
                          .value = point->left.y - centre.y - focal.y * y,
                          .weight = point->weight};
        for (int term = 0; term < DRIFT_TERMS; term++)
            row->value += row->terms[term] * estimate[term];
    }
    return (linear_system){memory, points->count, SPREADS, ROW_NOISE * points->unit};
}

stereo_calibration correct_drift(const stereo_rig *rig, const double drift[DRIFT_TERMS]) {
    stereo_calibration corrected = rig->calibration;
    double *matrix = corrected.rectification[!rig->info.camera];
    for (double *column = matrix; column < matrix + 3; column++) {
        const vector3 before = swap_if_vertical(rig, (vector3){column[0], column[3], column[6]});
        const vector3 after = swap_if_vertical(rig, turned(drift, before));
        column[0] = after.x;
        column[3] = after.y;
        column[6] = after.z;
    }
    return corrected;
}
