/* Rectification without a calibration: polynomials that give each view's pixels a common row.
 *
 * With x and y measured from the middle of the image, in halves of its longer side, the row of a
 * left pixel is y + shared(x, y), and that of a right one is y + shared(x, y) + relative(x, y).
 * `relative` holds the roll, shift, zoom and keystone between the cameras. `shared` holds a
 * baseline that is not level, and the lenses' distortion; where it is 0 the left view stays still.
 * Left pixels keep their columns in any case. */
#ifndef STEREO_GEOMETRY_ROW_WARP_H
#define STEREO_GEOMETRY_ROW_WARP_H

#include "core/planes.h"
#include "geometry/robust_fit.h"
#include "geometry/tie_point.h"

/* The coefficients. Each model is the start of this list. */
enum {
    WARP_SHIFT,
    WARP_ROLL,
    WARP_ZOOM,
    WARP_XY,
    WARP_YY,
    WARP_XX,
    WARP_XXY,
    WARP_XYY,
    WARP_YYY,
    WARP_XXX,
    WARP_TILT, /* the first of `shared` */
    WARP_SHARED_XY,
    WARP_SHARED_XX,
    WARP_SHARED_XXY,
    WARP_SHARED_XXXXY,
    WARP_SHARED_XXYYY,
    WARP_TERMS,

    SIMILARITY_TERMS = WARP_XY,
    RELATIVE_TERMS = WARP_TILT
};

typedef struct row_warp {
    extent size; /* of the images */
    double coefficients[MAX_UNKNOWNS];
} row_warp;

/* A turn and a zoom, then a move: (x, y) becomes (cos x - sin y, sin x + cos y) + offset. */
typedef struct similarity {
    double cos, sin;
    image_point offset;
} similarity;

static inline image_point transformed(const similarity *by, image_point point) {
    return (image_point){by->cos * point.x - by->sin * point.y + by->offset.x,
                         by->sin * point.x + by->cos * point.y + by->offset.y};
}

/* Equations for the coefficients, in `memory`, which has room for one a point. */
linear_system row_warp_system(extent size, const tie_points *points, equation *memory);

/* The warp's linear part: where a left pixel of no disparity lies in the right image. */
similarity row_warp_similarity(const row_warp *self);

/* The common row of a pixel of view 0 or 1. */
double row_warp_row(const row_warp *self, int view, image_point pixel);

/* The pixel of a view that lands at a place of the rectified one. Fails where there is none. */
bool row_warp_source(const row_warp *self, int view, image_point place, image_point *pixel);

bool row_warp_moves_left(const row_warp *self);

#endif
