/* The processor: from a user's pixels to disparity, depth and points, with findings on the way.
 *
 * It makes every decision that can change a map: grey from colour, bit depth, camera order and the
 * range. A matcher, below it, takes grey images of one size and decides nothing. The command is a
 * user of this header, so the same input and parameters give the command's bytes. */
#ifndef STEREO_PROCESSOR_H
#define STEREO_PROCESSOR_H

#include <stereo/geometry.h>
#include <stereo/image.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a result holds beside the map; combine them with |. Depth, points and rectified views need a
 * calibration, though for the last STEREO_RECTIFY_AUTO will do. */
enum {
    STEREO_WANT_CONFIDENCE = 1 << 0,
    STEREO_WANT_DEPTH = 1 << 1,
    STEREO_WANT_POINTS = 1 << 2, /* with rectified[0], for their colours */
    STEREO_WANT_RECTIFIED = 1 << 3,
    STEREO_WANT_RIGHT_VIEW =
        1 << 4 /* its map and the occlusions, by a second match; not in video */
};

/* In an occlusion mask, as in Middlebury's. 0 is unknown. */
#define STEREO_OCCLUDED 128 /* the other camera cannot see this pixel */
#define STEREO_VISIBLE 255  /* the maps of both views agree on it */

/* Zero is the default of every field but `size`. */
typedef struct stereo_processor_options {
    uint32_t size;
    /* Where the work runs, the map's format, and the callbacks; NULL for the defaults. Its width,
     * height, confidence, mask and rig are not used. With its input_bits, exactly the top 8 of that
     * many bits are matched; with 0, the samples decide. */
    const stereo_config *config;
    unsigned outputs; /* STEREO_WANT_... */
    /* 1: the pairs are a video. They share one size. The bit depth, the camera order and an
     * estimated range are those of the first frame that shows them; the range then widens as the
     * scene comes closer. A blind frame is all invalid.
     * 0: each pair gets what it would get alone. */
    int video;
    int verify;                /* 1: also run the reference, and compare every pixel */
    const char *option_prefix; /* goes before a parameter's name in messages, as "--" */
    /* The bits of a sample as a video's header states them, for when input_bits is 0. Fewer than 16
     * are trusted, though data on an offset within them is still stretched. */
    int stated_bits;
    /* 1, for many pairs: if STEREO_BACKEND_AUTO would take a GPU that shares the host's memory,
     * and the config's cache_dir has no tuning for it, the first pair waits some seconds while its
     * variants and the CPU are timed. The fastest is saved there, with a notice. */
    int tune;
} stereo_processor_options;

typedef struct stereo_pair {
    uint32_t size;
    const stereo_image *left, *right; /* of one size; their formats may differ */
    /* NULL if the views are rectified and no depth is wanted. A width and height of 0 are the
     * images'; another size of their shape is scaled to theirs, with a notice. Pairs with equal
     * calibrations share one rig. */
    const stereo_calibration *calibration;
    /* 1: save the time of looking for the usual reasons for a poor map. In a video, that time is
     * small. */
    int skip_diagnosis;
    /* NULL, or of the images' size and in any format. Where it is black, the map is invalid. It
     * lies on the image that the map belongs to: the left, unless a rig says otherwise. */
    const stereo_image *mask;
} stereo_pair;

/* Something that the user should hear about. */
typedef struct stereo_warning {
    stereo_finding code;
    const char *message; /* the cause and the remedy */
} stereo_warning;

/* The processor owns it and all that it points to, and adds fields at the end. Rows are packed.
 * What was not asked for is NULL. */
typedef struct stereo_result {
    int width, height;
    stereo_output output;
    const void *disparity;
    const uint8_t *confidence;
    const float *depth, *points;      /* as from stereo_reproject, but for unknown_depth */
    const stereo_image *rectified[2]; /* the map's view, then the other; 8-bit RGB or grey */

    const stereo_warning *warnings;
    int warning_count;
    const stereo_diagnosis *diagnosis; /* NULL if skipped or blind; in a video, the latest made */

    /* What was decided. */
    const stereo_params *params; /* with the range that was searched */
    int input_bits;              /* the significant bits of a sample */
    int input_low, input_high;   /* the sample values that became 0 and 255 */
    const stereo_image *grey[2]; /* the 8-bit frame that the matcher took; it may be the pair's */
    const stereo_rig *rig;       /* with the camera order settled; NULL without a calibration */
    const stereo_matcher_info *matcher;

    const stereo_difference *difference; /* with `verify` */
    double match_ms;                     /* to set up the matcher and match */

    stereo_finding finding; /* the first warning's code, if there is one */
    int finding_changed;    /* 1: in a video, the frame before had another; so warn now */

    const void *right_disparity; /* like `disparity`, with the same sign, for the other view */
    const uint8_t *occlusion;    /* of the map's view */

    int full_width, full_height; /* before `downscale`: those of the images, or of the crop */

    double startup_ms; /* the part of match_ms before matching: the driver, kernels and buffers */
} stereo_result;

/* Shares of a result's pixels, in percent. Without filling they are equal. With it, a video
 * knows `measured` only with STEREO_WANT_CONFIDENCE, and otherwise gives NaN. */
typedef struct stereo_coverage {
    uint32_t size;
    double valid, measured;
} stereo_coverage;

typedef struct stereo_processor stereo_processor;

/* The range in `params` may be STEREO_AUTO. `options` may be NULL. Nothing but the config's `user`
 * need outlive the call. No device is opened before the first pair. */
STEREO_API stereo_status stereo_processor_create(const stereo_params *params,
                                                 const stereo_processor_options *options,
                                                 stereo_processor **processor, stereo_error *error);

/* Frees its results too. NULL is ignored. */
STEREO_API void stereo_processor_destroy(stereo_processor *processor);

/* Forgets what earlier pairs decided and left behind, as after a cut in a video. The queue must be
 * empty. */
STEREO_API stereo_status stereo_processor_reset(stereo_processor *processor, stereo_error *error);

/* Unless the pairs are a video, several threads may call this at once. They share the matchers.
 *
 * STEREO_ERROR_PAIR, STEREO_ERROR_MEMORY and STEREO_ERROR_CANCELLED concern this pair alone, and
 * the next may succeed. Any other failure will recur, so a batch should stop. */
STEREO_API stereo_status stereo_process(stereo_processor *processor, const stereo_pair *pair,
                                        const stereo_result **result, stereo_error *error);

/* Hands a result's memory back for a later pair, from any thread. NULL is ignored. */
STEREO_API void stereo_result_release(const stereo_result *result);

STEREO_API void stereo_result_coverage(const stereo_result *result, stereo_coverage *coverage);

/* For video: stereo_process in two halves, with up to config->queue_depth pairs between them.
 * Leave a pair's pixels alone until its result has come. Results come in order. */
STEREO_API stereo_status stereo_processor_submit(stereo_processor *processor,
                                                 const stereo_pair *pair, stereo_error *error);
STEREO_API stereo_status stereo_processor_wait(stereo_processor *processor,
                                               const stereo_result **result, stereo_error *error);

/* For video, once a pair has been submitted: memory for images that reaches the device at full
 * speed. It lives until the processor is destroyed. */
STEREO_API stereo_status stereo_processor_buffer(stereo_processor *processor, size_t bytes,
                                                 void **buffer, stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
