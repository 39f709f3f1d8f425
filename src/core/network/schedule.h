/* Where a network's layers lie in its workspace, and the order in which their rows are computed.
 *
 * The last layer goes down the image a strip at a time, and each other layer keeps just far enough
 * ahead for those that read it. So a layer needs only a ring of rows, and the memory depends on the
 * image's width and the strip's height. Every row is computed once, whatever the strip. */
#ifndef STEREO_CORE_NETWORK_SCHEDULE_H
#define STEREO_CORE_NETWORK_SCHEDULE_H

#include "core/network/network.h"

enum {
    LEAST_STRIP_ROWS = 32,
    TENSOR_MARGIN = 32
};

/* A layer's results. A row holds one plane for each word, and a plane its pixels side by side.
 * A plane's width is rounded up to TENSOR_MARGIN, and that many words lie before and after it. */
typedef struct tensor {
    extent size;
    int words;
    int pitch;       /* words from plane to plane */
    int row_mask;    /* row y is stored as y & row_mask */
    uint64_t origin; /* of the first pixel in the workspace, in words */
} tensor;

typedef struct network_layout {
    const network *network;
    extent image;
    int strip_rows;
    uint64_t words; /* of the workspace; a spare plane begins at TENSOR_MARGIN */
    tensor tensors[MAX_LAYERS];
} network_layout;

/* The strip's rows are a power of two. */
void network_lay_out(network_layout *self, const network *layers, extent image, int strip_rows);

static inline size_t tensor_plane(const tensor *self, int y, int word) {
    return (size_t)self->origin + ((size_t)(y & self->row_mask) * self->words + word) * self->pitch;
}

/* The order of work. Set the layout, and zero the rest. */
typedef struct network_walk {
    const network_layout *layout;
    int layer, top, bottom; /* the rows to compute now, up to but not including `bottom` */
    int strips;             /* begun so far */
    int done[MAX_LAYERS], wanted[MAX_LAYERS];
} network_walk;

/* Moves on to the next rows. False when there are none. */
bool network_next(network_walk *self);

/* Roughly the share of the work that is done. */
double network_progress(const network_walk *self);

#endif
