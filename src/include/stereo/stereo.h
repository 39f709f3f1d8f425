/* libstereo: turns a rectified left and right image into a disparity map.
 *
 * Disparity is x in the left image minus x in the right, for the left view. stereo_params alone
 * decides the result: every back end, device and kernel variant gives the same bytes.
 *
 * Structs that start with `size` may grow. Zero them and set `size` to their sizeof; in
 * stereo_config and stereo_frame, zero is the default of every optional field.
 *
 * The library never prints or exits, and its only global state is the OpenCL library that it loads.
 * Use a matcher from one thread at a time; different matchers are independent. A child of fork may
 * use an idle CPU matcher, and may only destroy an OpenCL one. */
#ifndef STEREO_STEREO_H
#define STEREO_STEREO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define STEREO_API __attribute__((visibility("default")))
#else
#define STEREO_API
#endif

/* The library's version, as "major.minor.patch". */
STEREO_API const char *stereo_version(void);

/* ---- Limits ---- */

#define STEREO_MAX_SIDE 65535
#define STEREO_MAX_PIXELS 500000000
#define STEREO_MAX_WINDOW 31
#define STEREO_MAX_PENALTY 95
#define STEREO_MAX_ROW_OFFSET 3
#define STEREO_MAX_DISPARITIES 2048
/* Every searched disparity lies within plus or minus this. */
#define STEREO_DISPARITY_LIMIT 2047

/* ---- Errors ---- */

typedef enum stereo_status {
    STEREO_OK = 0,
    STEREO_ERROR_ARGUMENT = 1,  /* a value is senseless or past a limit */
    STEREO_ERROR_MEMORY = 2,    /* the host, the device or memory_limit has too little */
    STEREO_ERROR_NO_DEVICE = 3, /* no OpenCL device, or none by that name */
    STEREO_ERROR_DEVICE = 4,    /* an OpenCL call failed */
    STEREO_ERROR_QUEUE = 5,     /* submit to a full queue, or wait on an empty one */
    STEREO_ERROR_CANCELLED = 6, /* by the progress callback; the matcher remains usable */
    STEREO_ERROR_PAIR = 7,      /* a processor cannot use these images, though it may use others */
    STEREO_ERROR_CALIBRATION = 8, /* a processor cannot make a rig of the pair's calibration */
    /* The rest come from libstereo-io. */
    STEREO_ERROR_READ = 9,       /* a file is missing or damaged, or holds something else */
    STEREO_ERROR_SIZE = 10,      /* inputs are of, or for, images of different sizes */
    STEREO_ERROR_WRITE = 11,     /* a file cannot be written, for a reason not below */
    STEREO_ERROR_DISK_FULL = 12, /* or a quota is used up; further files will fail too */
    STEREO_ERROR_CLOSED = 13,    /* the reader of a pipe has closed it */
    STEREO_END_OF_VIDEO = 14     /* no failure: there are no more frames */
} stereo_status;

/* Receives the cause and the remedy when a call fails. Every call accepts NULL instead. */
typedef struct stereo_error {
    char message[4096];
} stereo_error;

/* ---- Parameters: what decides the result ---- */

typedef enum stereo_method {
    STEREO_METHOD_SAD = 0, /* block matching by the sum of absolute differences */
    STEREO_METHOD_SGM = 1  /* semi-global matching of census descriptors along four paths */
} stereo_method;

typedef enum stereo_preset {
    STEREO_PRESET_STANDARD = 0, /* sub-pixel, with doubtful pixels invalid */
    STEREO_PRESET_RAW = 1,      /* the bare best match */
    STEREO_PRESET_DENSE = 2,    /* an accurate map, without holes */
    STEREO_PRESET_SAFE = 3,     /* for obstacle avoidance: only matches that are beyond doubt */
    STEREO_PRESET_BEST = 4 /* the most accurate: SGM with the learned refiner; with SAD, dense */
} stereo_preset;

/* As min_disparity or disparities: a processor estimates it from the images. With a number of
 * disparities, an automatic minimum is 0. A matcher needs both as numbers. */
#define STEREO_AUTO INT32_MIN

/* What stands for a depth that is not known. */
typedef enum stereo_unknown {
    STEREO_UNKNOWN_INFINITY = 0,
    STEREO_UNKNOWN_NAN = 1 /* as ROS needs: to it, +infinity is free space */
} stereo_unknown;

/* In the order of WxH+X+Y. Where one is optional, all zeros stand for the whole image. */
typedef struct stereo_rectangle {
    int width, height, x, y;
} stereo_rectangle;

#define STEREO_MAX_DOWNSCALE 16
#define STEREO_FRAMING_TIGHT 1   /* the widest view without a black border */
#define STEREO_FRAMING_WHOLE 100 /* the narrowest that holds all of both raw images */

typedef enum stereo_rectification {
    STEREO_RECTIFY_OFF = 0, /* as the calibration says; without one, the rows agree already */
    /* From the pair itself. With a calibration, this corrects the drift of its rotation. Without
     * one, results are in the left image's own pixels, and disparity has an unknown offset. */
    STEREO_RECTIFY_AUTO = 1
} stereo_rectification;

/* stereo/parameters.h sets these by name. */
typedef struct stereo_params {
    uint32_t size;
    stereo_method method;
    int min_disparity; /* the first disparity searched; may be negative */
    int disparities;   /* how many are searched, 1 to STEREO_MAX_DISPARITIES */
    int window;        /* SAD: side of the window, odd, 1 to STEREO_MAX_WINDOW */
    int prefilter_cap; /* SAD: match horizontal gradients clipped to this, to 127; 0: intensities */
    int subpixel;      /* 1: refine to 1/16 pixel; 0: whole pixels */
    int uniqueness;    /* percent margin over the best non-adjacent rival, up to 100; 0: off */
    int lr_tolerance;  /* pixels by which the two views may disagree, up to 255; -1: off */
    int speckle_size;  /* drop regions of at most this many pixels, up to 1000000; 0: off */
    int speckle_range; /* neighbours within this many pixels of disparity share a region, 0-255 */
    int p1;            /* SGM: penalty for a change of disparity by 1, from 0 to p2 */
    int p2;            /* SGM: penalty for a larger change, up to STEREO_MAX_PENALTY */
    int align_rows;    /* 1: first correct vertical offsets of up to STEREO_MAX_ROW_OFFSET */
    int fill;          /* 1: fill the holes, then refine the map along the left image's edges */
    int min_confidence; /* pixels of a lower confidence become invalid, up to 255; 0: off */
    int temporal; /* 1: steady the map with earlier frames, where the left image stays the same */
    /* A processor makes the matcher's images and rig from these three; a matcher ignores them. */
    int framing;           /* of raw images, from tight to whole; 0: as the calibration has it */
    stereo_rectangle crop; /* of the rectified view at full size */
    int downscale;         /* average blocks of this many pixels a side; 0: off */
    stereo_unknown unknown_depth; /* in a processor's depth and points */
    int min_texture;    /* drop pixels whose row varies by fewer grey levels around them; 0: off */
    int range_check;    /* 1: drop matches at the last disparity, since they may lie beyond it */
    int speckle_margin; /* with subpixel, sixteenths of a pixel taken off speckle_range, to 15 */
    int adaptive_p1;    /* SGM, 1: p1 rises where the left image is flat, and falls fast at edges */
    /* Pixels at other depths become invalid. In the unit of the rig, which these need; 0: off. */
    float min_depth, max_depth;
    stereo_rectification rectify; /* by a processor; a matcher ignores it */
    int refine; /* SGM: 1: match learned descriptors, fill the holes, and run the learned refiner */
    /* Match at 1/N of the size, up to STEREO_MAX_DOWNSCALE, and enlarge the results again. With 0
     * and `refine`, a processor chooses by the images' detail; otherwise 0 is as 1. The range stays
     * in full-size pixels; windows, speckles and tolerances are in those matched. */
    int match_scale;
} stereo_params;

/* Fills everything after params->size with a preset, searching disparities 0 to 63. */
STEREO_API stereo_status stereo_params_preset(stereo_params *params, stereo_method method,
                                              stereo_preset preset, stereo_error *error);

/* Says whether stereo_matcher_create would accept these parameters. */
STEREO_API stereo_status stereo_params_check(const stereo_params *params, stereo_error *error);

/* ---- Configuration: the images' shape, and where the work runs ---- */

typedef enum stereo_backend {
    STEREO_BACKEND_AUTO = 0,     /* the best OpenCL GPU, else the CPU */
    STEREO_BACKEND_OPENCL = 1,   /* any OpenCL device, GPUs first */
    STEREO_BACKEND_CPU = 2,      /* threads and SIMD */
    STEREO_BACKEND_REFERENCE = 3 /* the scalar definition */
} stereo_backend;

typedef enum stereo_output {
    STEREO_OUTPUT_FLOAT = 0,  /* float pixels; +infinity where invalid */
    STEREO_OUTPUT_FIXED16 = 1 /* int16_t, pixels x STEREO_FIXED_SCALE, or STEREO_FIXED_INVALID */
} stereo_output;

#define STEREO_FIXED_SCALE 16
#define STEREO_FIXED_INVALID INT16_MIN

/* Confidence is 0 for an invalid pixel, below this for a filled one, and at least this for a
 * measured one. Higher is surer. */
#define STEREO_CONFIDENCE_MEASURED 128

/* Two calibrated cameras; see stereo/geometry.h. */
typedef struct stereo_rig stereo_rig;

typedef struct stereo_config {
    uint32_t size;
    int width, height; /* required */
    /* 8 (default): grey uint8_t samples. 9 to 16: grey uint16_t samples of that many bits, of
     * which the top 8 are matched; larger values saturate. */
    int input_bits;
    stereo_output output;
    int confidence;         /* 1: every frame also gets a confidence map */
    stereo_backend backend; /* a named back end never falls back to another */
    int threads;            /* for the CPU; default: stereo_default_threads() */
    int queue_depth;        /* frames that stereo_submit may have in flight, 1 (default) to 8 */
    uint64_t memory_limit;  /* bytes of working memory, host and device together */
    const char *device;     /* an OpenCL device's index, or part of its name */
    const char *variant;    /* a kernel variant; default: the fastest that the device allows */
    int max_work_group;     /* caps OpenCL work-groups; default: what each kernel allows */
    const char *cache_dir;  /* a folder for compiled kernels and tuning; default: none are kept */
    /* Frames hold this rig's raw images, and the map belongs to its rectified left view.
     * It has that view's size, which is less than the images' if a processor has cropped it. */
    const stereo_rig *rig;
    /* Told of decisions that a user should hear about, such as a fall-back. */
    void (*notice)(void *user, const char *message);
    /* Told how much of a frame is done, from 0 to 1, on the thread that submits it; a quick frame
     * may pass without a call. Returning other than 0 cancels the frame. */
    int (*progress)(void *user, double done);
    void *user; /* for both callbacks */
    int mask;   /* 1: frames may have a mask */
} stereo_config;

/* The cores in the calling thread's affinity mask, capped by a container's CPU quota. */
STEREO_API int stereo_default_threads(void);

/* One pair and the place for its result. A stride is the distance between rows in bytes;
 * 0 means that rows are packed. The results must not overlap the images or each other. */
typedef struct stereo_frame {
    uint32_t size;
    const void *left, *right;
    size_t left_stride, right_stride;
    void *disparity;
    size_t disparity_stride;
    uint8_t *confidence; /* NULL unless the config asks for it */
    size_t confidence_stride;
    /* NULL, or with config.mask a byte for each pixel of the map. Where it is 0 the pixel is
     * invalid, and takes no part in the speckle filter or in filling. */
    const uint8_t *mask;
    size_t mask_stride;
} stereo_frame;

/* How a map differs from the reference's. */
typedef struct stereo_difference {
    uint32_t size;
    size_t pixels;
    int x, y;              /* the first of them, in reading order */
    float found, expected; /* there; +infinity is invalid. Equal if only the confidence differs */
} stereo_difference;

/* Sets params->min_disparity and params->disparities from a coarse look at the frame's images.
 * The estimate depends on the images alone; frame->disparity is not used. */
STEREO_API stereo_status stereo_estimate_range(const stereo_config *config,
                                               const stereo_frame *frame, stereo_params *params,
                                               stereo_error *error);

typedef enum stereo_finding {
    STEREO_FINDING_NONE = 0,          /* nothing wrong was seen */
    STEREO_FINDING_NO_TEXTURE = 1,    /* a view is almost blank */
    STEREO_FINDING_IDENTICAL = 2,     /* the views are one picture */
    STEREO_FINDING_NOT_RECTIFIED = 3, /* matching points lie in different rows */
    STEREO_FINDING_SWAPPED = 4,       /* nearly all disparities are negative */
    STEREO_FINDING_NO_MATCH = 5,      /* both views have texture, but they show different things */
    /* A processor finds the rest. */
    STEREO_FINDING_NEARER_THAN_RANGE = 6,
    STEREO_FINDING_FARTHER_THAN_RANGE = 7,
    STEREO_FINDING_FEW_MEASURED = 8, /* the map is mostly empty, or mostly filled in */
    STEREO_FINDING_BLIND = 9,  /* a camera of a video is covered, dark or dazzled: all is invalid */
    STEREO_FINDING_MOSAIC = 10 /* images given as grey look like Bayer mosaics */
} stereo_finding;

/* A short name that never changes, such as "not rectified"; NULL if there is no such finding. */
STEREO_API const char *stereo_finding_name(stereo_finding finding);

typedef struct stereo_diagnosis {
    uint32_t size;
    stereo_finding finding;  /* the first of the list that applies */
    int points;              /* found in both views and measured; 0 if there were too few */
    float row_error;         /* the median distance between their rows, in pixels */
    float farthest, nearest; /* most of their disparities lie between these */
} stereo_diagnosis;

/* Looks for the usual reasons for a poor map; frame->disparity is not used. */
STEREO_API stereo_status stereo_diagnose(const stereo_config *config, const stereo_frame *frame,
                                         stereo_diagnosis *diagnosis, stereo_error *error);

/* ---- The matcher: made once, reused for every frame, with no allocation per frame ---- */

typedef struct stereo_matcher stereo_matcher;

/* The config's rig and user must outlive the matcher; the rest, strings included, need not. After a
 * failure *matcher is NULL. */
STEREO_API stereo_status stereo_matcher_create(const stereo_config *config,
                                               const stereo_params *params,
                                               stereo_matcher **matcher, stereo_error *error);

/* Waits for frames in flight, then frees the matcher and its buffers. NULL is ignored. */
STEREO_API void stereo_matcher_destroy(stereo_matcher *matcher);

typedef struct stereo_matcher_info {
    uint32_t size;
    stereo_backend backend; /* never STEREO_BACKEND_AUTO */
    char device[128];
    char variant[32];
    uint64_t host_bytes, device_bytes; /* working memory */
    int bands;          /* a frame is matched in this many pieces, to fit in memory; usually 1 */
    int max_work_group; /* the largest OpenCL work-group in use; 0 on other back ends */
} stereo_matcher_info;

STEREO_API void stereo_matcher_describe(const stereo_matcher *matcher, stereo_matcher_info *info);

/* Saves the matcher's back end, device, variant and max_work_group as what STEREO_BACKEND_AUTO
 * takes for its method, given this cache_dir, until the machine's devices or drivers change. */
STEREO_API stereo_status stereo_matcher_prefer(const stereo_matcher *matcher, const char *cache_dir,
                                               stereo_error *error);

/* Matches one frame. The queue must be empty. */
STEREO_API stereo_status stereo_match(stereo_matcher *matcher, const stereo_frame *frame,
                                      stereo_error *error);

/* Queues a frame. Leave its memory alone until stereo_wait has returned for it. */
STEREO_API stereo_status stereo_submit(stereo_matcher *matcher, const stereo_frame *frame,
                                       stereo_error *error);

/* Blocks until the oldest queued frame is complete. */
STEREO_API stereo_status stereo_wait(stereo_matcher *matcher, stereo_error *error);

/* Makes `temporal` forget earlier frames, as after a cut in a video. The queue must be empty. */
STEREO_API stereo_status stereo_matcher_reset(stereo_matcher *matcher, stereo_error *error);

/* Host memory for images and results that reaches the matcher's device at full speed. It lives
 * until the matcher is destroyed, and does not count towards memory_limit. */
STEREO_API stereo_status stereo_matcher_buffer(stereo_matcher *matcher, size_t bytes, void **buffer,
                                               stereo_error *error);

/* ---- OpenCL devices ---- */

typedef struct stereo_device_info {
    uint32_t size;
    int is_gpu;
    int is_default; /* STEREO_BACKEND_OPENCL takes this one unless told otherwise */
    int compute_units;
    int unified_memory;
    int max_work_group;
    uint64_t global_memory, max_allocation, local_memory; /* bytes */
    char name[128], platform[128], version[128], driver[128];
    char variants[128]; /* the kernel variants it can run, best first, separated by spaces */
} stereo_device_info;

/* Counts the devices of all platforms. Finding none is an error, whose message has the remedy. */
STEREO_API stereo_status stereo_device_count(int *count, stereo_error *error);

STEREO_API stereo_status stereo_device_describe(int index, stereo_device_info *info,
                                                stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
