/* The decisions about a pair, in the order in which they depend on each other: the samples, the
 * view and its camera order, the scale and the range, and then the diagnosis. */
#include <math.h>

#include "api/arguments.h"
#include "api/inspect.h"
#include "api/processor/pixels.h"
#include "api/processor/processor.h"
#include "core/integer.h"
#include "core/notice.h"
#include "core/params.h"
#include "core/rectangle.h"
#include "features/detail.h"
#include "geometry/rig.h"

enum {
    /* Searched when a given minimum lies at or above all that the estimate found. */
    FEWEST_ESTIMATED_DISPARITIES = 16,
    RANGE_GRANULE = 16,
    FEWEST_PIXELS_TO_SHRINK = 800000,
    KITTI_SPAN = 256 /* of the disparities that the usual 16-bit encoding holds */
};

static stereo_status accept_views(const stereo_pair *pair, const decisions *decided,
                                  stereo_image views[2], stereo_error *error) {
    stereo_status status = accept_image("left", pair->left, &views[0], error);
    if (status || (status = accept_image("right", pair->right, &views[1], error)))
        return status;
    const int width = views[0].width, height = views[0].height;
    if (views[1].width != width || views[1].height != height)
        return FAIL(error, STEREO_ERROR_PAIR,
                    "the sizes differ: the left image is %dx%d and the right one is %dx%d; give "
                    "the two views of one pair",
                    width, height, views[1].width, views[1].height);
    if (decided->width && (width != decided->width || height != decided->height))
        return FAIL(error, STEREO_ERROR_PAIR,
                    "the video's frames are %dx%d, and this one is %dx%d; call "
                    "stereo_processor_reset before a change of size",
                    decided->width, decided->height, width, height);
    return STEREO_OK;
}

/* Moves the start of the range, and keeps its top as far as the limits allow. */
static void start_range_at(stereo_params *params, int start) {
    const int count = params->min_disparity + params->disparities - start;
    const int room = start > 0 ? STEREO_DISPARITY_LIMIT + 1 - start : STEREO_MAX_DISPARITIES;
    params->min_disparity = start;
    params->disparities = min_int(max_int(count, FEWEST_ESTIMATED_DISPARITIES), room);
}

/* The learned stages see a few pixels at a time, so in an oversampled pair mostly noise. */
static void decide_scale(const job *work, stereo_params *params) {
    if (params->match_scale)
        return;
    const bool may_shrink =
        params_refine(params) &&
        pixels_in(shape_of_views(&work->config).size) >= FEWEST_PIXELS_TO_SHRINK;
    const extent size = {work->config.width, work->config.height};
    const grey_image left = {work->frame.left, work->frame.left_stride};
    params->match_scale = may_shrink ? oversampling_of(size, left) : 1;
}

static stereo_status decide_range(const job *work, stereo_params *params, stereo_error *error) {
    const int start = params->min_disparity;
    if (params->disparities != STEREO_AUTO) {
        params->min_disparity = start == STEREO_AUTO ? 0 : start;
        return STEREO_OK;
    }
    const stereo_status status = stereo_estimate_range(&work->config, &work->frame, params, error);
    if (!status && start != STEREO_AUTO)
        start_range_at(params, start);
    return status;
}

/* Whoever asks for negative disparities expects them, and so does a rig whose principal points
 * differ enough to put them in front of it. */
static bool expects_negative(const stereo_params *asked, const job *work) {
    const stereo_rig *rig = work->config.rig;
    return (asked->min_disparity != STEREO_AUTO && asked->min_disparity < 0) ||
           (rig && work->diagnosis.farthest + rig->info.disparity_offset >= 0);
}

static stereo_status diagnose(const stereo_params *asked, job *work, stereo_error *error) {
    work->diagnosis.size = sizeof work->diagnosis;
    const stereo_status status =
        diagnose_frame(&work->config, &work->frame, asked->align_rows, &work->diagnosis, error);
    const int highest = work->params.min_disparity + work->params.disparities - 1;
    /* On fine texture the corners find too little, but the range's estimate still shows it. */
    if (!work->diagnosis.finding && highest < 0)
        work->diagnosis.finding = STEREO_FINDING_SWAPPED;
    if (work->diagnosis.finding == STEREO_FINDING_SWAPPED && expects_negative(asked, work))
        work->diagnosis.finding = STEREO_FINDING_NONE;
    /* The nearest corners may lie on what the mask hides, such as the robot itself. */
    if (work->frame.mask)
        work->diagnosis.nearest = fminf(work->diagnosis.nearest, (float)highest);
    work->result.diagnosis = &work->diagnosis;
    return status;
}

static void describe_frame(const stereo_config *shared, job *work) {
    const stereo_image *left = &work->input.views[0].grey, *right = &work->input.views[1].grey;
    work->config = *shared;
    work->config.width = left->width;
    work->config.height = left->height;
    work->frame = (stereo_frame){.size = sizeof work->frame,
                                 .left = left->pixels,
                                 .right = right->pixels,
                                 .left_stride = left->stride,
                                 .right_stride = right->stride};
}

static stereo_status fit_rig(stereo_processor *self, stereo_rectangle window, job *work,
                             stereo_error *error) {
    const rectify_request request = {&work->frame, window, self->options.video};
    rectifier own = {0};
    const stereo_status status = rectifier_fit(request.video ? &self->video.rectifier : &own,
                                               &request, &work->config, &work->fitted, error);
    rectifier_free(&own);
    return status;
}

/* Makes the matcher's frame and rig. A rig crops the views as it rectifies them. */
static stereo_status decide_view(stereo_processor *self, const stereo_calibration *calibration,
                                 extent size, job *work, stereo_error *error) {
    resizing how;
    if (choose_resizing(&self->given.params, size, &how, error))
        return STEREO_ERROR_PAIR;
    const rig_request request = {
        calibration, size, how.factor, {self->given.params.framing, how.window}};
    const bool fits_rig = self->given.params.rectify == STEREO_RECTIFY_AUTO;
    if (calibration || fits_rig)
        how.window = (stereo_rectangle){size.width / how.factor, size.height / how.factor, 0, 0};
    if (!input_resize(&work->input, how, self->video.buffer_owner))
        return out_of_memory(error);
    describe_frame(&self->config, work);
    const stereo_status status =
        calibration ? rig_cache_choose(&self->rigs, &request, &work->frame, self->options.video,
                                       &work->config, &work->rigs, error)
                    : STEREO_OK;
    return status || !fits_rig ? status : fit_rig(self, request.view.crop, work, error);
}

/* The most disparities that a range can grow to and keep its 16-bit encoding. That counts from 0,
 * or from just below a negative start, and spans a power of two. */
static int widest_range(const stereo_params *params) {
    const int start = params->min_disparity, unused = start < 0 ? 1 : start;
    int span = KITTI_SPAN;
    while (span < unused + params->disparities)
        span *= 2;
    return min_int(span - unused, STEREO_MAX_DISPARITIES);
}

/* Leaves room for the scene to come a quarter closer still. Returns whether the range holds it. */
static bool widen_range(const stereo_config *config, int nearest, stereo_params *params) {
    const int start = params->min_disparity, needed = nearest - start + 1;
    const int count = min_int(round_up(needed + needed / 4, RANGE_GRANULE), widest_range(params));
    if (needed > params->disparities && count > params->disparities) {
        params->disparities = count;
        NOTIFY(config, "the scene has come closer, so the estimated range is now %d to %d", start,
               start + count - 1);
    }
    return needed <= params->disparities;
}

static stereo_status diagnose_in_video(stereo_processor *self, job *work, stereo_error *error) {
    monitor *watcher = &self->video.monitor;
    if (monitor_wants_diagnosis(watcher, &work->params)) {
        const stereo_status status = diagnose(&self->given.params, work, error);
        if (status)
            return status;
        monitor_accept(watcher, &work->diagnosis);
    }
    work->diagnosis = monitor_verdict(watcher);
    work->result.diagnosis = &work->diagnosis;
    return STEREO_OK;
}

/* A blind frame leaves an open range open. Its matcher gets the least, as it will not run. */
static void give_nominal_range(stereo_params *params) {
    const int start = params->min_disparity == STEREO_AUTO ? 0 : params->min_disparity;
    params->min_disparity = start;
    if (params->disparities == STEREO_AUTO) {
        params->disparities = 1;
        start_range_at(params, start);
    }
}

static stereo_status decide_frame(stereo_processor *self, bool diagnoses, job *work,
                                  stereo_error *error) {
    monitor *watcher = &self->video.monitor;
    stereo_params *params = &self->video.decided.params;
    frame_notes *notes = &work->notes;
    stereo_status status =
        monitor_find_blindness(watcher, &work->config, &work->frame, &notes->blind, error);
    if (status || notes->blind) {
        work->params = *params;
        give_nominal_range(&work->params);
        return status;
    }
    decide_scale(work, params);
    if ((status = decide_range(work, params, error)))
        return status;
    const bool is_estimated = self->given.params.disparities == STEREO_AUTO;
    if (diagnoses || is_estimated) {
        monitor_survey(watcher, &work->config, &work->frame, params);
        notes->survey = (survey_totals){watcher->latest.tried, watcher->latest.matched, 0};
    }
    if (is_estimated && watcher->hold)
        notes->outgrew_range = !widen_range(&work->config, watcher->held_nearest, params);
    work->params = *params;
    return diagnoses ? diagnose_in_video(self, work, error) : STEREO_OK;
}

/* Corners miss a lone near object, and are ignored under a mask. The range check hides such an
 * object in the map, and depth limits hide how much was measured. A survey sees both. */
static bool needs_survey(const stereo_params *asked, const job *work) {
    return params_limit_depth(asked) ||
           (asked->disparities != STEREO_AUTO && (asked->range_check || work->frame.mask));
}

static stereo_status diagnose_alone(const stereo_params *asked, job *work, stereo_error *error) {
    const stereo_status status = diagnose(asked, work, error);
    if (status || !needs_survey(asked, work))
        return status;
    return survey_alone(&work->config, &work->frame, &work->params, &work->notes.survey, error);
}

static stereo_status decide_mask(const stereo_processor *self, const stereo_image *mask,
                                 const stereo_image views[2], decisions *decided, job *work,
                                 stereo_error *error) {
    mask_path path = {.input_size = {views[0].width, views[0].height},
                      .resizing = work->input.resizing,
                      .rig = work->config.rig,
                      .camera = work->config.rig ? work->config.rig->info.camera : 0,
                      .owner = self->video.buffer_owner};
    const stereo_status status =
        mask_prepare(&work->masks[0], mask, &views[path.camera], path, &work->frame.mask, error);
    if (status)
        return status;
    work->config.mask = decided->masks |= work->frame.mask != NULL;
    path.camera ^= 1;
    path.owner = NULL; /* no matcher reads it */
    return mask_prepare(&work->masks[1], NULL, &views[path.camera], path, &work->right_mask, error);
}

stereo_status decide_pair(stereo_processor *self, const stereo_pair *given, decisions *decided,
                          job *work, stereo_error *error) {
    stereo_pair pair;
    stereo_image views[2];
    stereo_status status = accept_struct("stereo_pair", given, &pair, sizeof pair, error);
    if (status || (status = accept_views(&pair, decided, views, error)))
        return status;
    const unsigned uncalibrated_outputs = STEREO_WANT_CONFIDENCE | STEREO_WANT_RIGHT_VIEW |
                                          (self->given.params.rectify ? STEREO_WANT_RECTIFIED : 0);
    if (!pair.calibration && self->options.outputs & ~uncalibrated_outputs)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "depth, points and rectified views need the pair's calibration; give it");
    if (!input_prepare(&work->input, views, &decided->samples, self->video.buffer_owner))
        return out_of_memory(error);
    work->is_mosaic = !pair.skip_diagnosis && input_looks_like_mosaic(&work->input);
    const extent size = {views[0].width, views[0].height};
    status = decide_view(self, pair.calibration, size, work, error);
    if (status || (status = decide_mask(self, pair.mask, views, decided, work, error)))
        return status;
    const stereo_rectangle matched = rectangle_or_whole(self->given.params.crop, size);
    work->result.full_width = matched.width;
    work->result.full_height = matched.height;
    decided->width = size.width;
    decided->height = size.height;
    if (self->options.video)
        return decide_frame(self, !pair.skip_diagnosis, work, error);
    work->params = decided->params;
    decide_scale(work, &work->params);
    status = decide_range(work, &work->params, error);
    return status || pair.skip_diagnosis ? status
                                         : diagnose_alone(&self->given.params, work, error);
}
