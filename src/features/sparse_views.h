/* Small parts of a pair's rectified views, which are rectified only when they are read. */
#ifndef STEREO_FEATURES_SPARSE_VIEWS_H
#define STEREO_FEATURES_SPARSE_VIEWS_H

#include "features/patch.h"
#include "geometry/rig.h"

enum {
    STRIP_ROWS = MESH_CELL,
    COLUMN_BYTES = STRIP_ROWS / 2, /* of a strip's gradients: one for each two rows */
    FLAT_GRADIENT = 31,            /* gradients are clipped to this, and it is added to them */
    MAX_WINDOW_COLUMNS = 128,
    MAX_WINDOW_ROWS = 24
};

typedef struct sparse_views {
    extent size;
    raw_image raw[2];
    raw_image mask;     /* of the left view; its pixels may be NULL */
    const mesh *meshes; /* of both views; NULL if the raw images are the views */
    void (*rectify_cell)(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                         size_t stride);
} sparse_views;

/* Room for the cells that a window touches. */
typedef struct window_memory {
    uint8_t pixels[MAX_WINDOW_ROWS + MESH_CELL][MAX_WINDOW_COLUMNS + MESH_CELL];
} window_memory;

/* The window must lie in the view. Its pixels are the raw image's, or are put in `memory`. */
grey_image read_window(const sparse_views *self, view_side source, stereo_rectangle window,
                       window_memory *memory);

/* The horizontal gradients of `count` columns from x, in the strip whose first row is y. They go
 * column by column, so that a patch is one run of bytes. Needs one more column on each side. */
void read_gradients(const sparse_views *self, view_side source, int x, int y, int count,
                    uint8_t *out);

/* Whether such columns, and one more on each side, all come from inside the raw image, and their
 * corners are not masked. */
bool strip_is_inside(const sparse_views *self, view_side source, int x, int y, int count);

#endif
