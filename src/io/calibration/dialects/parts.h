/* What several dialects share: sizes, cameras, poses and units. */
#ifndef STEREO_IO_CALIBRATION_DIALECTS_PARTS_H
#define STEREO_IO_CALIBRATION_DIALECTS_PARTS_H

#include "io/calibration/dialects/dialects.h"

/* ---- size.c ---- */

/* -1 if no image has such a side. */
int to_side(double number);

/* Takes a size that this field states, which must be the other camera's too. */
void take_size(field_reader reader, const field *stated, double width, double height,
               calibration_file *result);

/* Takes the image size that the file states, if it does. */
void read_size(field_reader reader, calibration_file *result);

/* 2 if the images have this size, 1 if they may be scaled from it, and otherwise 0. */
int size_fit(const stereo_calibration_request *request, double width, double height);

/* Takes this size if the first camera's principal point is nearer to its middle than to that of
 * the size so far. */
void take_size_if_centred(int width, int height, calibration_file *result);

/* ---- camera.c ---- */

/* From fx, fy, cx and cy. `stated` is blamed for a focal length of 0. */
void take_intrinsics(field_reader reader, const field *stated, const double listed[4],
                     double matrix[9]);

/* `keys` name fx, fy, cx and cy, separated by spaces. */
void read_intrinsics(field_reader reader, const char *keys, double matrix[9]);

void read_camera_matrix(field_reader reader, const char *names, double matrix[9]);

/* A list of distortion coefficients, for the lens that the camera has been given. Returns how many.
 */
int read_distortion(field_reader reader, const char *names, int camera, stereo_calibration *values);

/* The lens model and its coefficients. `model` looks up one that is given for both cameras. */
void read_lens(field_reader reader, field_reader model, const char *names,
               const stereo_calibration_request *request, int camera, calibration_file *result);

/* A camera as Kalibr and EuRoC describe it. */
void read_listed_camera(field_reader reader, const char *distortion_names,
                        const stereo_calibration_request *request, int camera,
                        calibration_file *result);

/* Two equal rectified cameras, with the second on the right. */
void take_rectified_pair(const double matrix[9], double baseline, stereo_calibration *values);

/* How far a projection matrix's camera is from the origin, times its focal length. */
double projection_shift(const double projection[12]);

/* ---- pose.c ---- */

/* Takes X to rotation X + translation. */
typedef struct pose {
    double rotation[9], translation[3];
} pose;

#define IDENTITY_POSE ((pose){.rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}})

/* From a 4x4 matrix, or its first three rows. */
pose read_pose(field_reader reader, const char *names);

pose pose_inverse(pose forward);
pose pose_after(pose second, pose first);

/* `between` leads from the first camera to the second. */
void take_pose(pose between, stereo_calibration *values);

/* From the poses that take each camera to a common frame. */
void take_body_poses(const pose to_body[2], stereo_calibration *values);

/* From Rodrigues' vector: the axis, as long as the angle. */
void rotation_from_vector(const double vector[3], double rotation[9]);

/* From x, y, z and w. */
void rotation_from_quaternion(const double quaternion[4], double rotation[9]);

void transpose3(double matrix[9]);

/* ---- units.c ---- */

/* Metres in the unit that a key of its own names, or `fallback`. */
double read_unit(field_reader reader, const char *names, double fallback);

/* A length or vector whose key ends in its unit, as in T_mm, or NULL. */
const field *find_with_unit(field_reader reader, const char *names, double *metres_per_unit);

/* Metres in the unit of a rig with this baseline, if the files tell, and otherwise 0. */
double stated_unit(field_reader reader, double baseline);

#endif
