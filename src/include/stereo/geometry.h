/* libstereo for calibrated cameras: from raw images to depth and points in space.
 *
 * The conventions are OpenCV's and ROS's: x right, y down, z forward, pixel centres at whole
 * coordinates, matrices in row-major order. Lengths come out in the unit that they go in. */
#ifndef STEREO_GEOMETRY_H
#define STEREO_GEOMETRY_H

#include <stereo/stereo.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum stereo_lens {
    STEREO_LENS_PINHOLE = 0,         /* distortion: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 */
    STEREO_LENS_FISHEYE = 1,         /* equidistant; distortion: k1 k2 k3 k4 */
    STEREO_LENS_DOUBLE_SPHERE = 2,   /* distortion: xi alpha */
    STEREO_LENS_EXTENDED_UNIFIED = 3 /* distortion: alpha beta */
} stereo_lens;

/* Index 0 is the camera that takes a frame's `left` image, wherever it is mounted. Fill in:
 *   for raw images:        matrix and distortion, with either rotation and translation
 *                          or rectification and projection;
 *   for rectified images:  projection alone. */
typedef struct stereo_calibration {
    uint32_t size;
    int width, height;
    stereo_lens lens[2];
    double matrix[2][9];
    double distortion[2][12];
    double rotation[9], translation[3]; /* X in camera 0 is rotation X + translation in camera 1 */
    double rectification[2][9];         /* OpenCV's R1 and R2 */
    double projection[2][12];           /* OpenCV's P1 and P2 */
    /* 1: the images may come in this order or the reverse, and a processor finds out which. It does
     * so anyway if camera 0 is not the one on the left. */
    int either_order;
    /* If not 0, lengths are scaled so that the baseline is this. If the projections have none,
     * camera 1 is this far to the right. */
    double baseline;
} stereo_calibration;

/* Fills everything after calibration->size for rectified cameras that look through the middle of
 * their images. The focal length is in pixels; one so short that it must be millimetres is refused.
 */
STEREO_API stereo_status stereo_calibration_from_focal(stereo_calibration *calibration, int width,
                                                       int height, double focal, double baseline,
                                                       stereo_error *error);

/* Makes camera 0 camera 1, and the reverse. */
STEREO_API void stereo_calibration_reverse(stereo_calibration *calibration);

/* Multiplies every length, as for a change of unit. */
STEREO_API void stereo_calibration_scale(stereo_calibration *calibration, double factor);

/* For images that were scaled to this size, which a processor does by itself. Fails with
 * STEREO_ERROR_SIZE if their shape differs by more than rounding. */
STEREO_API stereo_status stereo_calibration_resize(stereo_calibration *calibration, int width,
                                                   int height, stereo_error *error);

/* For cameras that deliver a region of their images, binned: `roi` and `binning` in ROS's
 * CameraInfo. `regions` has one for each camera, of one size, or is NULL. A binning of 0 is 1. */
STEREO_API stereo_status stereo_calibration_reduce(stereo_calibration *calibration,
                                                   const stereo_rectangle *regions, int binning_x,
                                                   int binning_y, stereo_error *error);

/* A rig, once made, never changes: matchers and threads may share it. Set stereo_config.rig to have
 * a matcher take raw images. */
STEREO_API stereo_status stereo_rig_create(const stereo_calibration *calibration, stereo_rig **rig,
                                           stereo_error *error);

/* Destroy the matchers that use it first. NULL is ignored. */
STEREO_API void stereo_rig_destroy(stereo_rig *rig);

/* The rectified camera that maps belong to: the one on the left, or the upper one. */
typedef struct stereo_rig_info {
    uint32_t size;
    int camera;   /* its index in the calibration */
    int vertical; /* the other camera is below it, and disparity is a difference in y */
    int warps;    /* 0 if the images are rectified as they are */
    double focal_x, focal_y, centre_x, centre_y;
    /* depth = focal length along the baseline x baseline / (disparity + disparity_offset) */
    double baseline, disparity_offset;
    int width, height;  /* of maps and rectified images */
    double rotation[9]; /* X in the raw camera is rotation X in the rectified one, as points are */
    double projection[12]; /* from a point to its pixel of the map */
} stereo_rig_info;

STEREO_API void stereo_rig_describe(const stereo_rig *rig, stereo_rig_info *info);

/* Rectifies a camera's 8-bit image of 1 to 4 interleaved channels, with the bytes that a matcher
 * sees. Pixels from outside the raw image become 0. A stride of 0 means packed rows. */
STEREO_API stereo_status stereo_rectify(const stereo_rig *rig, int camera, int channels,
                                        const uint8_t *raw, size_t raw_stride, uint8_t *rectified,
                                        size_t rectified_stride, stereo_error *error);

/* Turns a map into packed rows of depth (z) and of points (x, y, z); either may be NULL. All are
 * +infinity where the pixel is invalid, or lies at or beyond infinity. */
STEREO_API stereo_status stereo_reproject(const stereo_rig *rig, stereo_output format,
                                          const void *disparity, size_t disparity_stride,
                                          float *depth, float *points, stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
