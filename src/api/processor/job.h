/* One pair on its way through a processor, and the memory of its result. */
#ifndef STEREO_API_PROCESSOR_JOB_H
#define STEREO_API_PROCESSOR_JOB_H

#include "api/processor/auto_rectify.h"
#include "api/processor/input.h"
#include "api/processor/mask.h"
#include "api/processor/matcher_cache.h"
#include "api/processor/monitor.h"
#include "api/processor/rig_cache.h"
#include "api/processor/right_view.h"
#include "api/processor/warnings.h"

/* What is known of a frame apart from its map. */
typedef struct frame_notes {
    bool blind;         /* so no matcher took it */
    bool starts_afresh; /* its matcher has no history */
    bool outgrew_range; /* an estimated range can widen no further */
    survey_totals survey;
    stereo_status failure; /* of a wait that was made for it early */
} frame_notes;

/* Starts zeroed, and is reused for later pairs. */
typedef struct job {
    stereo_result result; /* first, so that a result leads to its job */
    stereo_processor *processor;
    struct job *next;
    bool in_use;

    input_pair input;
    mask_buffers masks[2];
    const uint8_t *right_mask; /* NULL unless the right view has missing data */
    rig_lease rigs;
    fitted_rig fitted;
    bool is_mosaic;       /* by its looks, though it was given as grey */
    stereo_config config; /* the matcher's */
    stereo_params params;
    stereo_frame frame;
    stereo_matcher *matcher; /* while the frame is in its queue */
    frame_notes notes;

    stereo_diagnosis diagnosis;
    stereo_matcher_info matcher_info;
    stereo_difference difference;
    map_counts counts; /* zeroed unless they were counted */
    warning_list warnings;
    right_view right;
    stereo_image rectified[2];
    reusable_buffer disparity, confidence, expected, depth, points, rectified_pixels[2];
} job;

/* Gives the frame places for its results: in the memory of `owner`, or on the heap if it is NULL.
 */
stereo_status job_reserve_map(job *self, stereo_matcher *owner, stereo_error *error);

/* Makes every pixel of the frame's results invalid. */
void job_invalidate_map(job *self);

void job_describe_matcher(job *self, const stereo_matcher *matcher);

/* Runs the reference on the frame, and compares. */
stereo_status job_verify(job *self, matcher_cache *references, stereo_error *error);

/* Puts the results in the left image's own pixels, if automatic rectification moved that. */
stereo_status job_unwarp(job *self, stereo_error *error);

/* Fills in the result of a matched frame, but for its warnings. `outputs` are STEREO_WANT_... */
stereo_status job_make_result(job *self, unsigned outputs, stereo_error *error);

void job_destroy(job *self);

#endif
