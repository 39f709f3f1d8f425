#include "api/processor/right_view.h"

#include <math.h>
#include <string.h>

#include <stereo/processor.h>

#include "api/arguments.h"
#include "api/processor/map_line.h"
#include "core/backend.h"
#include "core/error.h"
#include "core/integer.h"
#include "cpu/rig.h"

#define AGREEMENT 1.0f /* pixels by which the maps of a visible point may differ */

static bool reserve(right_view *self, const stereo_config *config, size_t pixels) {
    const size_t sample_bytes = output_sample_bytes(config->output);
    return buffer_reserve(&self->disparity, pixels, sample_bytes, NULL) &&
           buffer_reserve(&self->occlusion, pixels, 1, NULL) &&
           buffer_reserve(&self->mirrored[0], pixels, 1, NULL) &&
           buffer_reserve(&self->mirrored[1], pixels, 1, NULL) &&
           buffer_reserve(&self->mirrored_map, pixels, sample_bytes, NULL) &&
           buffer_reserve(&self->scratch, pixels, 1, NULL);
}

static void mirror_view(right_view *self, const stereo_config *config, const stereo_frame *frame,
                        int view) {
    const extent size = shape_of_views(config).size;
    const uint8_t *in = view ? frame->right : frame->left;
    size_t stride = view ? frame->right_stride : frame->left_stride;
    if (config->rig) {
        stride = (size_t)size.width;
        rectify_view(&config->rig->views[view], raw_image_of(config->rig, frame, view),
                     self->scratch.data, stride);
        in = self->scratch.data;
    }
    uint8_t *out = self->mirrored[view].data;
    for (int y = 0; y < size.height; y++, in += stride, out += size.width)
        for (int x = 0; x < size.width; x++)
            out[x] = in[size.width - 1 - x];
}

static stereo_status match_mirrored(right_view *self, matcher_cache *matchers, stereo_config config,
                                    stereo_params params, stereo_error *error) {
    const extent size = shape_of_views(&config).size;
    config.width = size.width;
    config.height = size.height;
    config.rig = NULL;
    params.min_depth = params.max_depth = 0; /* they need the rig */
    const stereo_frame frame = {.size = sizeof frame,
                                .left = self->mirrored[1].data,
                                .right = self->mirrored[0].data,
                                .disparity = self->mirrored_map.data,
                                .confidence = config.confidence ? self->scratch.data : NULL};
    cached_matcher *entry;
    stereo_status status = matcher_cache_fetch(matchers, &config, &params, &entry, error);
    if (status || (status = stereo_matcher_reset(entry->matcher, error)))
        return status;
    return stereo_match(entry->matcher, &frame, error);
}

/* Whether a pixel of the right view and its partner both come from inside the raw images. */
static bool is_covered(const stereo_rig *rig, int x, int y, float disparity) {
    if (!rig || !isfinite(disparity))
        return true;
    const int partner = clamp_int(nearest_pixel((float)x + disparity), 0, rig->views[0].width - 1);
    return is_inside(rig->views[1].inside[y], x) && is_inside(rig->views[0].inside[y], partner);
}

static void mirror_back(right_view *self, const stereo_rig *rig, const uint8_t *has_data,
                        map_line line, int y) {
    const size_t last = (size_t)(y + 1) * (size_t)line.length - 1;
    for (int x = 0; x < line.length; x++) {
        const float disparity = load_disparity(self->mirrored_map.data, line.format, last - x);
        const size_t index = index_of(line, x);
        const bool kept = is_covered(rig, x, y, disparity) && (!has_data || has_data[index]);
        store_disparity(self->disparity.data, line.format, index, kept ? disparity : INFINITY);
    }
}

/* Where the right map steps up, a nearer thing begins, and hides as many pixels on its left. The
 * image's edge does the same. A step counts only if it is higher than the hole before it is wide.
 */
static void mark_hidden(const void *right, map_line line, uint8_t *occlusion) {
    int previous_x = 0;
    float previous = 0;
    for (int x = 0; x < line.length; x++) {
        const float disparity = load_disparity(right, line.format, index_of(line, x));
        if (!isfinite(disparity))
            continue;
        if (disparity - previous > (float)(x - previous_x)) {
            const int end = min_int(nearest_pixel((float)x + disparity), line.length);
            for (int at = max_int(nearest_pixel((float)x + previous), 0); at < end; at++)
                occlusion[index_of(line, at)] = STEREO_OCCLUDED;
        }
        previous_x = x;
        previous = disparity;
    }
}

static void mark_by_left_map(const void *left, const void *right, map_line line,
                             uint8_t *occlusion) {
    for (int x = 0; x < line.length; x++) {
        const size_t index = index_of(line, x);
        const float disparity = load_disparity(left, line.format, index);
        if (!isfinite(disparity))
            continue;
        const int partner = nearest_pixel((float)x - disparity);
        if (partner < 0 || partner >= line.length)
            occlusion[index] = STEREO_OCCLUDED;
        else if (fabsf(load_disparity(right, line.format, index_of(line, partner)) - disparity) <=
                 AGREEMENT)
            occlusion[index] = STEREO_VISIBLE;
    }
}

stereo_status right_view_match(right_view *self, matcher_cache *matchers,
                               const stereo_config *config, const stereo_params *params,
                               const stereo_frame *frame, const uint8_t *has_data,
                               stereo_error *error) {
    const extent size = shape_of_views(config).size;
    const size_t pixels = (size_t)size.width * (size_t)size.height;
    if (!reserve(self, config, pixels))
        return out_of_memory(error);
    for (int view = 0; view < 2; view++)
        mirror_view(self, config, frame, view);
    const stereo_status status = match_mirrored(self, matchers, *config, *params, error);
    if (status)
        return status;
    memset(self->occlusion.data, 0, pixels);
    for (int y = 0; y < size.height; y++) {
        const map_line line = line_of(config, y);
        mirror_back(self, config->rig, has_data, line, y);
        mark_hidden(self->disparity.data, line, self->occlusion.data);
        mark_by_left_map(frame->disparity, self->disparity.data, line, self->occlusion.data);
    }
    return STEREO_OK;
}

void right_view_free(right_view *self) {
    reusable_buffer *const buffers[] = {&self->disparity,   &self->occlusion,    &self->mirrored[0],
                                        &self->mirrored[1], &self->mirrored_map, &self->scratch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}
