/* The calibration formats: how each is recognised, and what its keys mean. */
#ifndef STEREO_IO_CALIBRATION_DIALECTS_DIALECTS_H
#define STEREO_IO_CALIBRATION_DIALECTS_DIALECTS_H

#include <stereo/io.h>

#include "io/calibration/field_reader.h"

/* What a dialect finds in a rig's files. */
typedef struct calibration_file {
    stereo_calibration values; /* its size is the images', until the files state one */
    stereo_calibration_info info;
    double metres_per_unit; /* 0 if unknown */
    bool has_size;
    bool lens_unclear; /* four coefficients, which pinhole and fisheye lenses can both have */
} calibration_file;

typedef void dialect_reader(field_reader reader, const stereo_calibration_request *request,
                            calibration_file *result);

typedef struct dialect {
    const char *name;
    const char *forms, *signature_keys; /* any of these keys identifies it */
    bool file_per_camera;
    double metres_per_unit; /* 0 if it has no fixed unit */
    dialect_reader *read;
} dialect;

dialect_reader read_opencv, read_ros, read_matlab;
dialect_reader read_middlebury, read_kitti, read_euroc, read_cityscapes; /* data_sets.c */
dialect_reader read_kalibr, read_basalt, read_orb_slam, read_vins;       /* slam.c */
dialect_reader read_zed, read_oak, read_realsense;                       /* devices.c */

/* The dialect of a rig's files, or NULL after a failure. Unwraps or wraps their keys to suit it. */
const dialect *recognise_dialect(field_list *files, int count, stereo_error *error);

#endif
