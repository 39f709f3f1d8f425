/* The options of all commands. */
#ifndef STEREO_CLI_OPTIONS_OPTIONS_H
#define STEREO_CLI_OPTIONS_OPTIONS_H

#include "options/option_parser.h"

enum {
    GROUP_GENERAL = 1 << 0,
    GROUP_MATCHING = 1 << 1, /* the parameters, and where the work runs */
    GROUP_ONE_PAIR = 1 << 2, /* also each pair of a batch */
    GROUP_BENCH = 1 << 3,
    GROUP_EVAL = 1 << 4,
    GROUP_BATCH = 1 << 5,
    GROUP_STREAM = 1 << 6
};

typedef enum map_format {
    FORMAT_PNG,
    FORMAT_PFM,
    FORMAT_TIFF,
    FORMAT_NPY
} map_format;

typedef enum stream_content {
    CONTENT_DISPARITY,
    CONTENT_DEPTH
} stream_content;

/* An int is UNSET, and anything else zero, unless its option was given. */
typedef struct options {
    setting_list settings;

    int backend, threads, max_work_group;
    const char *device, *variant;
    uint64_t memory_limit;

    text_list calib;
    double calib_unit, focal, baseline;
    int calib_camera;
    bool fisheye;
    const char *depth, *cloud, *rectified_left, *rectified_right;

    bool side_by_side, cross_eyed, over_under;
    bool mpo; /* no option: the command sets it for such input */
    int input_bits, bayer, diagnose;
    bool verify;
    const char *preview, *depth_picture, *confidence, *right_disparity, *occlusion;
    int output;
    bool live;
    const char *raw, *status;
    int format;
    bool resume;
    shard shard;
    extent size;
    int runs;
    bool tune;

    const char *mask, *error_picture;
    int estimate_scale, truth_scale, clip;
    bool all_pixels, round, truth_zero_unknown;

    bool json, help, version;
} options;

extern const stereo_keyword BACKEND_NAMES[];

/* The library's parameters, then the command's own options. Ends with a NULL name. */
const option_spec *option_table(void);

/* Of a parameter whose default is `auto`. */
bool is_automatic(const options *given, const char *parameter);
bool rectifies_automatically(const options *given);

static inline int given_or(int value, int fallback) {
    return value == UNSET ? fallback : value;
}

#endif
