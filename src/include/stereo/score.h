/* libstereo-io for evaluation: reading maps, and scoring them as Middlebury and KITTI do.
 *
 * A map is a grey image of floats, in pixels. A value that is not finite is unknown. */
#ifndef STEREO_SCORE_H
#define STEREO_SCORE_H

#include <stereo/io.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stereo_map_request {
    uint32_t size;
    const char *path;
    int scale;        /* stored values per pixel; 0: as the file says, else KITTI's */
    int is_truth;     /* 1: the truth, not an estimate; for warnings and remedies */
    int zero_unknown; /* 1: 0 is unknown in a file of floats, as it is in one of integers */
} stereo_map_request;

/* Reads PFM, float TIFF, .npy, or scaled integers. Free the map with stereo_image_free; after a
 * failure it is NULL. `encoding` receives the rule that was applied, and may be NULL. */
STEREO_API stereo_status stereo_map_load(const stereo_map_request *request, const stereo_log *log,
                                         stereo_image **map, stereo_encoding *encoding,
                                         stereo_error *error);

/* The ways in which a pixel can be wrong. */
typedef enum stereo_criterion {
    STEREO_BAD_HALF = 0, /* by over so many pixels */
    STEREO_BAD_1 = 1,
    STEREO_BAD_2 = 2,
    STEREO_BAD_4 = 3,
    STEREO_BAD_D1 = 4, /* KITTI's outlier: by over both 3 pixels and 5% */
    STEREO_CRITERION_COUNT = 5
} stereo_criterion;

/* The ways to count wrong pixels, which differ in what they make of holes. */
typedef enum stereo_counting {
    STEREO_HOLES_APART = 0,    /* of all scored pixels; Middlebury's bad */
    STEREO_HOLES_WRONG = 1,    /* Middlebury's totbad */
    STEREO_HOLES_LEFT_OUT = 2, /* among the valid pixels */
    STEREO_HOLES_FILLED = 3,   /* from the background, as KITTI ranks */
    STEREO_COUNTING_COUNT = 4
} stereo_counting;

/* Zero is the default of every field but `size`. */
typedef struct stereo_score_options {
    uint32_t size;
    const stereo_image *mask;  /* of the truth's size, only white (as floats, 255) is scored */
    int clip, clip_at;         /* 1: clip the estimate to 0..clip_at of its own pixels */
    int round;                 /* 1: round the estimate to whole pixels */
    const char *error_picture; /* a path for a picture of the errors */
    const char *estimate_name, *truth_name, *mask_name; /* for messages */
} stereo_score_options;

/* Pixels that have a truth are scored. A figure is NaN where there is nothing to average. */
typedef struct stereo_score {
    uint32_t size;
    int enlargement; /* 1, 2 or 4: of the estimate, to the truth's size */
    size_t scored_pixels, valid_pixels;
    double bad_percent[STEREO_CRITERION_COUNT][STEREO_COUNTING_COUNT];
    double mean_error_valid, mean_error_filled, rms_error_valid, rms_error_filled; /* pixels */
} stereo_score;

/* `options` may be NULL. */
STEREO_API stereo_status stereo_score_map(const stereo_image *estimate, const stereo_image *truth,
                                          const stereo_score_options *options,
                                          const stereo_log *log, stereo_score *score,
                                          stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
