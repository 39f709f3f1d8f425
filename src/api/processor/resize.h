/* Cropping and downscaling a pair. */
#ifndef STEREO_API_PROCESSOR_RESIZE_H
#define STEREO_API_PROCESSOR_RESIZE_H

#include <stereo/image.h>

#include "api/processor/buffer.h"
#include "core/planes.h"

/* An image is shrunk by the factor, and then cut to the window. */
typedef struct resizing {
    int factor;
    stereo_rectangle window; /* in the shrunken image's pixels */
} resizing;

/* What the parameters ask of images of this size. Fails with STEREO_ERROR_PAIR. */
stereo_status choose_resizing(const stereo_params *params, extent size, resizing *chosen,
                              stereo_error *error);

/* Replaces an 8-bit image. A crop alone copies nothing; otherwise the pixels go into `memory`, as
 * for buffer_reserve. Fails only for lack of memory. */
bool resize_image(resizing how, stereo_image *image, reusable_buffer *memory,
                  stereo_matcher *owner);

#endif
