/* Where one camera is from the other, in the ways that files say it. */
#include <string.h>

#include "geometry/vector3.h"
#include "io/calibration/dialects/parts.h"

pose read_pose(field_reader reader, const char *names) {
    const field *found = find_field(reader, names);
    double matrix[16] = {[15] = 1};
    read_numbers(reader, names, found && found->count == 12 ? 12 : 16, matrix);
    if (length3(vector3_of(matrix + 12)) + fabs(matrix[15] - 1) > 1e-6)
        reject_field(reader, found, "must end in 0 0 0 1; write it row by row");
    pose result;
    for (int row = 0; row < 3; row++) {
        memcpy(result.rotation + 3 * row, matrix + 4 * row, 3 * sizeof *matrix);
        result.translation[row] = matrix[4 * row + 3];
    }
    return result;
}

void transpose3(double matrix[9]) {
    double old[9];
    memcpy(old, matrix, sizeof old);
    for (int i = 0; i < 9; i++)
        matrix[i] = old[i % 3 * 3 + i / 3];
}

pose pose_inverse(pose forward) {
    pose back = forward;
    transpose3(back.rotation);
    vector3_store(scaled3(rotated(back.rotation, vector3_of(forward.translation)), -1),
                  back.translation);
    return back;
}

pose pose_after(pose second, pose first) {
    pose both;
    for (int row = 0; row < 3; row++) {
        const vector3 axis = vector3_of(second.rotation + 3 * row);
        vector3_store(rotated_back(first.rotation, axis), both.rotation + 3 * row);
        both.translation[row] = dot3(axis, vector3_of(first.translation)) + second.translation[row];
    }
    return both;
}

void take_pose(pose between, stereo_calibration *values) {
    memcpy(values->rotation, between.rotation, sizeof values->rotation);
    memcpy(values->translation, between.translation, sizeof values->translation);
}

void take_body_poses(const pose to_body[2], stereo_calibration *values) {
    take_pose(pose_after(pose_inverse(to_body[1]), to_body[0]), values);
}

void rotation_from_vector(const double vector[3], double rotation[9]) {
    const double angle = length3(vector3_of(vector));
    const vector3 axis = scaled3(vector3_of(vector), angle > 0 ? 1 / angle : 0);
    for (int row = 0; row < 3; row++) {
        const vector3 unit = {row == 0, row == 1, row == 2};
        const vector3 around =
            sum3(scaled3(unit, cos(angle)), scaled3(cross3(unit, axis), sin(angle)));
        vector3_store(sum3(around, scaled3(axis, dot3(axis, unit) * (1 - cos(angle)))),
                      rotation + 3 * row);
    }
}

void rotation_from_quaternion(const double quaternion[4], double rotation[9]) {
    const vector3 axis = vector3_of(quaternion);
    const double sine = length3(axis);
    double vector[3];
    vector3_store(scaled3(axis, sine > 0 ? 2 * atan2(sine, quaternion[3]) / sine : 0), vector);
    rotation_from_vector(vector, rotation);
}
