/* libstereo-io: images and calibrations from files, and results to files.
 *
 * Like libstereo, it never prints or exits and ignores the locale, and structs that start with
 * `size` may grow. Any thread may call it. A remedy in a message may name an option of the command.
 * stereo/video.h has streams of frames, and stereo/score.h compares maps with the truth. */
#ifndef STEREO_IO_H
#define STEREO_IO_H

#include <stereo/processor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Receives a call's warnings, on the calling thread. Every call accepts NULL instead. */
typedef struct stereo_log {
    void (*warning)(void *user, const char *message);
    void *user;
} stereo_log;

/* ---- Images ---- */

/* Whether the name ends as a picture's does, for picking files from a folder. Not for .npy, which
 * may hold anything. */
STEREO_API int stereo_is_image_name(const char *path);

/* Reads PNG, JPEG, TIFF, BMP, PGM, PPM or .npy from a file or pipe, by content, and turns it
 * upright. The image is grey or RGB, of 8 or 16 bits, as the file is. A TIFF with other samples or
 * with a no-data value gives floats, NaN where data is missing. After a failure *image is NULL. */
STEREO_API stereo_status stereo_image_load(const char *path, const stereo_log *log,
                                           stereo_image **image, stereo_error *error);

/* For the images that this library made. NULL is ignored. */
STEREO_API void stereo_image_free(stereo_image *image);

/* Decodes both files at once. The pair owns its views; its other fields are zero, for the caller to
 * set. After a failure *pair is NULL, here and below. */
STEREO_API stereo_status stereo_pair_load(const char *left, const char *right,
                                          const stereo_log *log, stereo_pair **pair,
                                          stereo_error *error);

typedef enum stereo_packing {
    STEREO_PACKING_SIDE_BY_SIDE = 0, /* the left half is the left view */
    STEREO_PACKING_CROSS_EYED = 1,   /* the right half is */
    STEREO_PACKING_OVER_UNDER = 2,   /* the upper half is */
    STEREO_PACKING_MPO = 3           /* the first two full pictures of an MPO file */
} stereo_packing;

/* Both views from one file. Halves share its pixels, so mind their stride. Of an odd width or
 * height, the middle line is left out, with a warning. */
STEREO_API stereo_status stereo_pair_load_packed(const char *path, stereo_packing packing,
                                                 const stereo_log *log, stereo_pair **pair,
                                                 stereo_error *error);

/* An 8-bit grey pair for timing, which makes the filters work as a photograph does. Its disparities
 * lie within the given range. */
STEREO_API stereo_status stereo_pair_synthesize(int width, int height, int min_disparity,
                                                int disparities, stereo_pair **pair,
                                                stereo_error *error);

/* For the pairs that this library made. NULL is ignored. */
STEREO_API void stereo_pair_free(stereo_pair *pair);

/* ---- Calibrations ---- */

typedef struct stereo_calibration_request {
    uint32_t size;
    const char *const *paths; /* the files of one rig, in any order */
    int path_count;
    int width, height;      /* of the images */
    double metres_per_unit; /* 0: as the format has it */
    int fisheye;            /* 1: files that name no lens model are of fisheye lenses */
    /* Where the files have more than two cameras. 0: the usual pair; 1: first_camera and the next
     */
    int pick_cameras, first_camera;
} stereo_calibration_request;

typedef struct stereo_calibration_info {
    uint32_t size;
    const char *format; /* such as "OpenCV"; it lives for good */
    int first_camera;   /* in formats that number their cameras, else -1 */
    int has_unit;       /* 1: lengths are in metres; 0: as in the files, which name no unit */
} stereo_calibration_info;

/* Fills everything after calibration->size. `info` may be NULL. The calibration has the size that
 * the files state, which may be a scaled one: see stereo_calibration_resize. STEREO_ERROR_SIZE
 * means that the files may suit images of another size; any other failure would recur. */
STEREO_API stereo_status stereo_calibration_load(const stereo_calibration_request *request,
                                                 const stereo_log *log,
                                                 stereo_calibration *calibration,
                                                 stereo_calibration_info *info,
                                                 stereo_error *error);

/* ---- Results ---- */

/* What a file holds. The ending of its name chooses among the formats. */
typedef enum stereo_file_kind {
    STEREO_FILE_DISPARITY = 0,  /* .png, .pfm, .tif or .npy */
    STEREO_FILE_PREVIEW = 1,    /* .png or .jpg: colours, with a legend */
    STEREO_FILE_CONFIDENCE = 2, /* .png; needs STEREO_WANT_CONFIDENCE */
    STEREO_FILE_DEPTH = 3,      /* .png, .pfm, .tif or .npy; needs STEREO_WANT_DEPTH or _POINTS */
    STEREO_FILE_CLOUD = 4,      /* .ply; needs STEREO_WANT_POINTS */
    STEREO_FILE_RECTIFIED_LEFT = 5,  /* .png; needs STEREO_WANT_RECTIFIED, like the next */
    STEREO_FILE_RECTIFIED_RIGHT = 6, /* .png */
    STEREO_FILE_ERROR_PICTURE = 7,   /* .png or .jpg; stereo_score_map writes it */
    STEREO_FILE_RIGHT_DISPARITY = 8, /* as disparity; needs STEREO_WANT_RIGHT_VIEW, like the next */
    STEREO_FILE_OCCLUSION = 9,       /* .png */
    STEREO_FILE_DEPTH_PICTURE = 10   /* .png: 8-bit grey of the full size, near white */
} stereo_file_kind;

/* In a list, a file whose path is NULL is skipped. */
typedef struct stereo_file {
    stereo_file_kind kind;
    const char *path;
} stereo_file;

/* The file appears whole, or an earlier one stays. A picture in the place of disparity or depth is
 * kept as a backup, with a warning. Depth and clouds are labelled as metres. */
STEREO_API stereo_status stereo_result_save(const stereo_result *result, stereo_file_kind kind,
                                            const char *path, const stereo_log *log,
                                            stereo_error *error);

/* The same for several files. None appears until all are written. */
STEREO_API stereo_status stereo_result_save_all(const stereo_result *result,
                                                const stereo_file *files, int count,
                                                const stereo_log *log, stereo_error *error);

/* The pixels that have a depth, which a cloud holds; 0 without depth or points. */
STEREO_API size_t stereo_result_point_count(const stereo_result *result);

/* Disparity in pixels, or depth in metres, is a stored value / scale + offset. */
typedef struct stereo_encoding {
    uint32_t size;
    int scale, offset;
    char formula[64]; /* that rule and the invalid value, in words */
} stereo_encoding;

/* How disparity or depth is stored under such a name; ".pfm" will do, and NULL is a PNG or a video.
 * For disparity it depends on the range in `params`; NULL or STEREO_AUTO gives KITTI's encoding. */
STEREO_API void stereo_file_encoding(stereo_file_kind kind, const char *path,
                                     const stereo_params *params, stereo_encoding *encoding);

/* ---- Checks before the work starts ---- */

/* Fails with STEREO_ERROR_ARGUMENT on an unknown ending, and on a file that would replace an input
 * or another of the files. Inputs that are NULL are skipped. */
STEREO_API stereo_status stereo_check_names(const stereo_file *files, int count,
                                            const char *const *inputs, int input_count,
                                            stereo_error *error);

/* Finds a missing or unwritable folder, or a full disk. It leaves nothing behind. */
STEREO_API stereo_status stereo_check_writable(const stereo_file *files, int count,
                                               stereo_error *error);

/* Whether two paths lead to one file or folder, which need not exist yet. */
STEREO_API int stereo_same_file(const char *first, const char *second);

/* For a process that is about to die: removes the temporary files of all saves in progress, and
 * blocks those and later saves for good. Call it from a thread, not from a signal handler. */
STEREO_API void stereo_abandon_saves(void);

#ifdef __cplusplus
}
#endif

#endif
