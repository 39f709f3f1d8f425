/* A pair at its full size and halved again and again. */
#ifndef STEREO_FEATURES_PYRAMID_H
#define STEREO_FEATURES_PYRAMID_H

#include "core/arena.h"
#include "features/grey_pair.h"
#include "geometry/row_warp.h"

enum {
    MAX_LEVELS = 8
};

typedef struct pyramid {
    grey_pair levels[MAX_LEVELS]; /* the first is the pair itself */
    int count;
} pyramid;

/* Halves until a level has at most `fewest_pixels`. Fails only for lack of memory. */
bool pyramid_build(pyramid *self, const grey_pair *pair, int fewest_pixels, arena *memory);

/* The finest level of at most so many pixels, or else the coarsest. */
int pyramid_level(const pyramid *self, int most_pixels);

static inline image_point at_full_size(image_point point, int level) {
    const double scale = 1 << level;
    return (image_point){(point.x + 0.5) * scale - 0.5, (point.y + 0.5) * scale - 0.5};
}

/* The same mapping between the pixels of a level. */
similarity similarity_at_level(const similarity *full_size, int level);

static inline bool can_sample(const grey_pair *pair, image_point at) {
    return at.x >= 0 && at.y >= 0 && at.x < pair->width - 1 && at.y < pair->height - 1;
}

/* Bilinear, where can_sample allows. */
static inline float sample_right(const grey_pair *pair, image_point at) {
    const int x = (int)at.x, y = (int)at.y;
    const float across = (float)(at.x - x), down = (float)(at.y - y);
    const uint8_t *above = pair->right + y * pair->right_stride + x;
    const uint8_t *below = above + pair->right_stride;
    const float upper = (float)above[0] + across * (float)(above[1] - above[0]);
    const float lower = (float)below[0] + across * (float)(below[1] - below[0]);
    return upper + down * (lower - upper);
}

/* The pair with a right view, in `out`, whose pixels come from where `source` says. */
grey_pair resample_right(const grey_pair *pair, const similarity *source, uint8_t *out);

#endif
