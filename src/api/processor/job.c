#include "api/processor/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/arguments.h"
#include "api/processor/pixels.h"
#include "core/backend.h"
#include "core/difference.h"
#include "core/error.h"
#include "core/params.h"
#include "geometry/rig.h"

static size_t map_pixels(const job *self) {
    const stereo_config map = shape_of_results(&self->config);
    return (size_t)map.width * (size_t)map.height;
}

stereo_status job_reserve_map(job *self, stereo_matcher *owner, stereo_error *error) {
    stereo_frame *frame = &self->frame;
    const size_t pixels = map_pixels(self), sample_bytes = output_sample_bytes(self->config.output);
    if (!(frame->disparity = buffer_reserve(&self->disparity, pixels, sample_bytes, owner)) ||
        (self->config.confidence &&
         !(frame->confidence = buffer_reserve(&self->confidence, pixels, 1, owner))))
        return out_of_memory(error);
    return STEREO_OK;
}

void job_invalidate_map(job *self) {
    const size_t pixels = map_pixels(self);
    if (self->config.output == STEREO_OUTPUT_FLOAT)
        for (size_t i = 0; i < pixels; i++)
            ((float *)self->frame.disparity)[i] = INFINITY;
    else
        for (size_t i = 0; i < pixels; i++)
            ((int16_t *)self->frame.disparity)[i] = STEREO_FIXED_INVALID;
    if (self->frame.confidence)
        memset(self->frame.confidence, 0, pixels);
}

void job_describe_matcher(job *self, const stereo_matcher *matcher) {
    self->matcher_info.size = sizeof self->matcher_info;
    stereo_matcher_describe(matcher, &self->matcher_info);
}

stereo_status job_verify(job *self, matcher_cache *references, stereo_error *error) {
    self->difference = (stereo_difference){.size = sizeof self->difference};
    self->result.difference = &self->difference;
    if (self->notes.blind)
        return STEREO_OK;
    stereo_config config = self->config;
    config.backend = STEREO_BACKEND_REFERENCE;
    config.device = config.variant = NULL;
    config.memory_limit = 0;
    const size_t pixels = map_pixels(self), sample_bytes = output_sample_bytes(config.output);
    stereo_frame expected = self->frame;
    expected.disparity =
        buffer_reserve(&self->expected, pixels, sample_bytes + (size_t)config.confidence, NULL);
    if (!expected.disparity)
        return out_of_memory(error);
    if (config.confidence)
        expected.confidence = (uint8_t *)expected.disparity + pixels * sample_bytes;
    cached_matcher *reference;
    stereo_status status =
        matcher_cache_fetch(references, &config, &self->params, &reference, error);
    if (!status && self->notes.starts_afresh)
        status = stereo_matcher_reset(reference->matcher, error);
    if (status || (status = stereo_match(reference->matcher, &expected, error)))
        return status;
    const stereo_config map = shape_of_results(&config);
    self->difference = frames_difference(&map, &self->frame, &expected);
    return STEREO_OK;
}

stereo_status job_unwarp(job *self, stereo_error *error) {
    fitted_rig *fitted = &self->fitted;
    if (fitted_rig_unwarp(fitted, self->frame.disparity,
                          output_sample_bytes(self->config.output)) &&
        fitted_rig_unwarp(fitted, self->frame.confidence, 1) &&
        fitted_rig_unwarp(fitted, self->right.occlusion.data, 1))
        return STEREO_OK;
    return out_of_memory(error);
}

static void replace_infinity(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        values[i] = values[i] == INFINITY ? NAN : values[i];
}

static stereo_status reproject(job *self, unsigned outputs, stereo_error *error) {
    const size_t pixels = map_pixels(self);
    float *depth = NULL, *points = NULL;
    if ((outputs & STEREO_WANT_DEPTH &&
         !(depth = buffer_reserve(&self->depth, pixels, sizeof *depth, NULL))) ||
        (outputs & STEREO_WANT_POINTS &&
         !(points = buffer_reserve(&self->points, pixels, 3 * sizeof *points, NULL))))
        return out_of_memory(error);
    self->result.depth = depth;
    self->result.points = points;
    const stereo_status status = stereo_reproject(self->config.rig, self->config.output,
                                                  self->frame.disparity, 0, depth, points, error);
    if (!status && self->params.unknown_depth == STEREO_UNKNOWN_NAN) {
        replace_infinity(depth, pixels);
        replace_infinity(points, 3 * pixels);
    }
    return status;
}

static stereo_status rectify(job *self, int view, stereo_error *error) {
    const int camera = view ^ self->config.rig->info.camera;
    stereo_image raw;
    if (!input_picture(&self->input, camera, &raw))
        return out_of_memory(error);
    const int channels = image_channels(&raw);
    const stereo_image shape = {.width = self->result.width, .height = self->result.height};
    uint8_t *out = buffer_reserve(&self->rectified_pixels[view], map_pixels(self), channels, NULL);
    if (!out)
        return out_of_memory(error);
    self->rectified[view] = packed_image(&shape, raw.layout, raw.sample, out);
    self->result.rectified[view] = &self->rectified[view];
    return stereo_rectify(self->config.rig, camera, channels, raw.pixels, raw.stride, out, 0,
                          error);
}

stereo_status job_make_result(job *self, unsigned outputs, stereo_error *error) {
    stereo_result *result = &self->result;
    const levels *applied = &self->input.levels;
    const stereo_config map = shape_of_results(&self->config);
    result->width = map.width;
    result->height = map.height;
    result->output = self->config.output;
    result->disparity = self->frame.disparity;
    result->confidence = outputs & STEREO_WANT_CONFIDENCE ? self->frame.confidence : NULL;
    result->right_disparity = self->right.disparity.data;
    result->occlusion = self->right.occlusion.data;
    result->params = &self->params;
    result->input_bits = applied->bits;
    result->input_low = applied->low;
    result->input_high = applied->low + applied->span - 1;
    result->grey[0] = &self->input.views[0].grey;
    result->grey[1] = &self->input.views[1].grey;
    result->rig = self->fitted.lacks_cameras ? NULL : self->config.rig;
    result->matcher = &self->matcher_info;
    stereo_status status = STEREO_OK;
    if (outputs & (STEREO_WANT_DEPTH | STEREO_WANT_POINTS))
        status = reproject(self, outputs, error);
    if (!status && outputs & (STEREO_WANT_POINTS | STEREO_WANT_RECTIFIED))
        status = rectify(self, 0, error);
    if (!status && outputs & STEREO_WANT_RECTIFIED)
        status = rectify(self, 1, error);
    return status;
}

void job_destroy(job *self) {
    input_free(&self->input);
    right_view_free(&self->right);
    mask_buffers_free(&self->masks[0]);
    mask_buffers_free(&self->masks[1]);
    rig_lease_end(&self->rigs);
    fitted_rig_free(&self->fitted);
    buffer_free(&self->disparity);
    buffer_free(&self->confidence);
    buffer_free(&self->expected);
    buffer_free(&self->depth);
    buffer_free(&self->points);
    buffer_free(&self->rectified_pixels[0]);
    buffer_free(&self->rectified_pixels[1]);
    free(self);
}

void stereo_result_coverage(const stereo_result *result, stereo_coverage *coverage) {
    if (!result || !coverage)
        return;
    const job *self = (const job *)result;
    const map_counts counts = self->counts.pixels
                                  ? self->counts
                                  : count_map(&self->config, &self->params, &self->frame, ALL_ROWS);
    const bool is_known = !params_fill(&self->params) || self->frame.confidence || !counts.valid;
    const stereo_coverage full = {sizeof full, percent_of(counts.valid, counts.pixels),
                                  is_known ? percent_of(counts.measured, counts.pixels) : NAN};
    return_struct(&full, sizeof full, coverage);
}
