/* From a pair's mask, which lies on the left image, to the matcher's, which lies on the map. */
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
    stereo_matcher *owner; /* of the result's memory, as for buffer_reserve */
} mask_path;

/* Gives the frame its mask, if `given` is not NULL or the map's view has samples that are NaN.
 * A pixel of the map is masked if any pixel that went into it was. */
stereo_status mask_prepare(mask_buffers *self, const stereo_image *given, const stereo_image *view,
                           mask_path path, stereo_frame *frame, stereo_error *error);

void mask_buffers_free(mask_buffers *self);

#endif
