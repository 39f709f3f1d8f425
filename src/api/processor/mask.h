/* From a pair's mask and its missing data, which lie on the images, to masks of the views. */
#ifndef STEREO_API_PROCESSOR_MASK_H
#define STEREO_API_PROCESSOR_MASK_H

#include "api/processor/resize.h"

/* Starts zeroed, and keeps its memory for the next pair. */
typedef struct mask_buffers {
    reusable_buffer binary, shrunken, on_map;
} mask_buffers;

/* What is done to the images, and so to the mask. */
typedef struct mask_path {
    extent input_size;
    resizing resizing;
    const stereo_rig *rig; /* may be NULL */
    int camera;            /* the image's, in the rig */
    stereo_matcher *owner; /* of the result's memory, as for buffer_reserve */
} mask_path;

/* Makes a mask of the map's size; NULL unless one is `given` or the view has samples that are NaN.
 * A pixel is masked if any pixel that went into it was. */
stereo_status mask_prepare(mask_buffers *self, const stereo_image *given, const stereo_image *view,
                           mask_path path, const uint8_t **result, stereo_error *error);

/* Makes the frame's results invalid where they point at a masked pixel of the right view. */
void mask_by_partners(const stereo_config *config, const uint8_t *right_mask,
                      const stereo_frame *frame);

void mask_buffers_free(mask_buffers *self);

#endif
