/* What people call the results of OpenCV's calibration. */
#ifndef STEREO_IO_CALIBRATION_DIALECTS_OPENCV_NAMES_H
#define STEREO_IO_CALIBRATION_DIALECTS_OPENCV_NAMES_H

#define MATRIX_NAMES                                                                               \
    "M K cameraMatrix mtx intrinsicMatrix intrinsic intrinsics CM cam_mat cam_mats camera_mtx"
#define DISTORTION_NAMES                                                                           \
    "D distCoeffs distortion_coefficients distortion_coeffs distortion dist dist_coeff dist_coef " \
    "dist_coefs dist_coefficients DC"
#define ROTATION_NAMES "R rotation rotationMatrix rot rot_mat rotation_vector om"
#define TRANSLATION_NAMES "T translation translationVector trans trans_vec translation_matrix"
#define RECTIFICATION_NAMES "R rectification_matrix rect"
#define PROJECTION_NAMES "P projection_matrix projMatrix proj"

#define FIRST_FORMS                                                                                \
    "*1 *L *left left* L.* left_camera.* camera_left.* cam_left.* narrow_stereo/left.*"
#define SECOND_FORMS                                                                               \
    "*2 *R *right right* R.* right_camera.* camera_right.* cam_right.* narrow_stereo/right.*"
#define PAIR_FORMS "* stereo.* extrinsic.* extrinsics.*"

#endif
