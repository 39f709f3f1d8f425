/* The right view's map, and what it shows to be occluded in the left view.
 *
 * Mirrored and exchanged, the views are a pair whose left map is the right one, mirrored. */
#ifndef STEREO_API_PROCESSOR_RIGHT_VIEW_H
#define STEREO_API_PROCESSOR_RIGHT_VIEW_H

#include "api/processor/buffer.h"
#include "api/processor/matcher_cache.h"

/* Starts zeroed, and keeps its memory for the next pair. */
typedef struct right_view {
    reusable_buffer disparity, occlusion; /* the results */
    reusable_buffer mirrored[2], mirrored_map, scratch;
} right_view;

/* Takes the config, parameters and frame of the left map, once that is made. `has_data` is the
 * right view's mask, or NULL. */
stereo_status right_view_match(right_view *self, matcher_cache *matchers,
                               const stereo_config *config, const stereo_params *params,
                               const stereo_frame *frame, const uint8_t *has_data,
                               stereo_error *error);

void right_view_free(right_view *self);

#endif
