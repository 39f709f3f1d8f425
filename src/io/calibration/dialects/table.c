/* Which dialect a rig's files are in. */
#include <ctype.h>
#include <string.h>

#include "core/error.h"
#include "core/integer.h"
#include "io/calibration/dialects/dialects.h"
#include "io/calibration/dialects/opencv_names.h"
#include "io/path.h"

#define SAVE_INSTEAD                                                                               \
    "save the camera matrices, distortion, R and T instead, as M1, D1, M2, D2, R and T"

enum {
    MAX_WRAPPERS = 3 /* keys around a calibration, as in stereoParams.CameraParameters1 */
};

/* The more particular keys come first. */
static const dialect DIALECTS[] = {
    {"Middlebury", "*", "cam0 cam1 doffs", false, 0.001, read_middlebury},
    {"Kalibr", "cam0.* cam1.*", "intrinsics camera_model", false, 1, read_kalibr},
    {"KITTI", "*", "P_rect_00 P_rect_02 P_rect_03 P0 P3", false, 1, read_kitti},
    {"ROS oST", "narrow_stereo/left.* narrow_stereo/right.*", "camera_matrix", false, 0,
     read_opencv},
    {"OpenCV", FIRST_FORMS " " SECOND_FORMS, MATRIX_NAMES " " PROJECTION_NAMES, false, 0,
     read_opencv},
    {"Basalt", "*", "T_imu_cam.px", false, 1, read_basalt},
    {"EuRoC", "*", "T_BS intrinsics", true, 1, read_euroc},
    {"ROS", "*", "camera_matrix projection_matrix K P", true, 0, read_ros},
    {"ORB-SLAM", "*", "Camera.fx Camera1.fx", false, 1, read_orb_slam},
    {"VINS-Fusion", "*", "cam0_calib model_type", false, 1, read_vins},
    {"MATLAB", "CameraParameters1.* CameraParameters1.Intrinsics.*", "RadialDistortion", false,
     0.001, read_matlab},
    {"ZED", "STEREO.* LEFT_CAM_HD.* LEFT_CAM_VGA.*", "fx CV_HD CV_FHD CV_2K CV_VGA", false, 0.001,
     read_zed},
    {"OAK", "*", "cameraData", false, 0.01, read_oak},
    {"RealSense", "rectified.0.* rectified.1.* rectified.2.*", "ppx", false, 0.001, read_realsense},
    {"Cityscapes", "*", "intrinsic.u0", false, 1, read_cityscapes},
    {"OpenCV", PAIR_FORMS, ROTATION_NAMES " " TRANSLATION_NAMES, false, 0, read_opencv},
    {"OpenCV", "*", MATRIX_NAMES, true, 0, read_ros},
};

/* Look-ups that only ask what a file is must not fail on what it holds. */
static bool has_key(const field_list *file, const char *forms, const char *names) {
    read_outcome ignored = {0};
    return find_field((field_reader){file, 1, forms, NO_ELEMENT, &ignored}, names);
}

/* NULL if the file is in none. */
static const dialect *dialect_of(field_list *file) {
    for (int wrappers = 0; wrappers <= MAX_WRAPPERS; wrappers++) {
        fields_unwrap(file, wrappers);
        for (size_t i = 0; i < COUNT_OF(DIALECTS); i++)
            if (has_key(file, DIALECTS[i].forms, DIALECTS[i].signature_keys))
                return &DIALECTS[i];
    }
    fields_unwrap(file, 0);
    return NULL;
}

static const char *unknown_cause(const field_list *file) {
    if (has_key(file, "cameras.*", "image_prefix camera_params"))
        return "is a COLMAP rig, whose lengths have no scale; " SAVE_INSTEAD;
    if (has_key(file, "* chunk.sensors.sensor.calibration.*", "projection f"))
        return "is from Agisoft Metashape; export each camera in OpenCV's format, and add a file "
               "with R and T";
    for (const field *item = file->items; item < file->items + file->count; item++)
        if (item->count > MAX_FIELD_NUMBERS && strcasestr(item->name, "map"))
            return "holds only OpenCV's remap tables, which have no focal length or "
                   "baseline; " SAVE_INSTEAD;
    return "has none of the keys of a calibration; give a file of a format that the manual lists, "
           "or " SAVE_INSTEAD;
}

/* Whether the names show that these cameras' files are the second and the first: by left and
 * right, or where they first differ, by L and R or by numbers. */
static bool named_in_reverse(const char *first, const char *second) {
    const char *name = first + folder_length(first), *other = second + folder_length(second);
    if (strcasestr(name, "right") || strcasestr(other, "left"))
        return !strcasestr(name, "left") && !strcasestr(other, "right");
    while (*first && *first == *second)
        first++, second++;
    const int a = tolower((unsigned char)*first), b = tolower((unsigned char)*second);
    const bool is_pipe = isdigit((unsigned char)*name); /* as in /dev/fd/63 */
    return (a == 'r' && b == 'l') || (isdigit(a) && isdigit(b) && a > b && !is_pipe);
}

/* Two files of one camera each, beside others with the rest, become the left and right of one set
 * of OpenCV's keys. */
static void join_camera_files(field_list *files, int count) {
    field_list *cameras[2];
    int found = 0;
    for (field_list *file = files; file < files + count; file++) {
        const dialect *kind = dialect_of(file);
        if (kind && kind->file_per_camera && found++ < 2)
            cameras[found - 1] = file;
    }
    if (found != 2 || count == 2)
        return;
    const bool reverse = named_in_reverse(cameras[0]->path, cameras[1]->path);
    fields_wrap(cameras[reverse], "left");
    fields_wrap(cameras[!reverse], "right");
}

const dialect *recognise_dialect(field_list *files, int count, stereo_error *error) {
    join_camera_files(files, count);
    const dialect *common = NULL;
    const field_list *known = NULL, *unknown = NULL;
    for (field_list *file = files; file < files + count; file++) {
        const dialect *kind = dialect_of(file);
        if (!kind) {
            unknown = unknown ? unknown : file;
        } else if (!common) {
            common = kind;
            known = file;
        } else if (kind->read != common->read) {
            return FAIL(error, NULL,
                        "%s and %s are in different formats; give the files of one calibration",
                        known->path, file->path);
        }
    }
    /* OpenCV's keys may be spread over files that tell nothing alone, such as D1.npy. */
    if (unknown && (!common || common->read != read_opencv))
        return FAIL(error, NULL, "%s %s", unknown->path, unknown_cause(unknown));
    if (known && common->file_per_camera && count != 2)
        return FAIL(error, NULL, "%s describes one camera; %s", known->path,
                    count < 2 ? "give the other camera's file with a second --calib"
                              : "give the files of two cameras, and no more");
    return common;
}
