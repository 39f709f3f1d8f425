/* From a caller's two images to the 8-bit grey frame that a matcher takes. */
#ifndef STEREO_API_PROCESSOR_INPUT_H
#define STEREO_API_PROCESSOR_INPUT_H

#include "api/processor/buffer.h"
#include "api/processor/floats.h"
#include "api/processor/levels.h"
#include "api/processor/resize.h"

/* How samples become 8-bit. The caller fills in the first two. */
typedef struct sample_mapping {
    int given_bits, stated_bits; /* stereo_config.input_bits and the option; 0 if unknown */
    bool settled;                /* by a pair with contrast; the rest then holds for later ones */
    float_scale floats;
    levels levels;
} sample_mapping;

typedef struct input_view {
    stereo_image integer; /* in the caller's layout, with 8- or 16-bit samples */
    stereo_image grey;
    reusable_buffer quantised, narrowed, wide_grey, narrow_grey, rgb, small_grey, small_rgb;
} input_view;

/* Starts zeroed, and keeps its memory for the next pair. */
typedef struct input_pair {
    input_view views[2];
    levels levels; /* those that were applied */
    resizing resizing;
    reusable_buffer histograms;
} input_pair;

/* Fills in each view's `grey`, which for 8-bit grey is the image itself. Other frames are put in
 * the memory of `owner`, if there is one. Fails only for lack of memory. */
bool input_prepare(input_pair *self, const stereo_image images[2], sample_mapping *mapping,
                   stereo_matcher *owner);

/* Whether both views of a prepared pair were given as grey, but look like Bayer mosaics. */
bool input_looks_like_mosaic(const input_pair *self);

/* Resizes a prepared pair's `grey`, and the pictures that are asked for later. */
bool input_resize(input_pair *self, resizing how, stereo_matcher *owner);

/* A resized view as 8-bit RGB, or as its grey if it has no colour or is a mosaic. */
bool input_picture(input_pair *self, int view, stereo_image *picture);

void input_free(input_pair *self);

#endif
