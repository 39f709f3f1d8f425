#include "geometry/row_warp.h"

#include <math.h>

#include "core/integer.h"

#define ROW_NOISE 0.3     /* pixels */
#define SMALL_TURN 0.004  /* a smaller roll, zoom or keystone leaves the right view's columns */
#define EXACT_ENOUGH 4e-3 /* pixels */
#define FAR_OUTSIDE 3     /* halves of the longer side */

enum {
    MAX_STEPS = 40
};

_Static_assert((int)WARP_TERMS == MAX_UNKNOWNS, "a warp fills a solution");

/* What hand-held cameras and mild lenses give. */
static const double SPREADS[WARP_TERMS] = {
    [WARP_SHIFT] = 1,          [WARP_ROLL] = 1,          [WARP_ZOOM] = 1,
    [WARP_XY] = 0.03,          [WARP_YY] = 0.03,         [WARP_XX] = 0.005,
    [WARP_XXY] = 0.003,        [WARP_XYY] = 0.003,       [WARP_YYY] = 0.003,
    [WARP_XXX] = 0.002,        [WARP_TILT] = 0.05,       [WARP_SHARED_XY] = 0.02,
    [WARP_SHARED_XX] = 0.005,  [WARP_SHARED_XXY] = 0.03, [WARP_SHARED_XXXXY] = 0.01,
    [WARP_SHARED_XXYYY] = 0.01};

static double half_side(extent size) {
    return max_int(size.width, size.height) / 2.0;
}

static image_point middle_of(extent size) {
    return (image_point){(size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

static image_point normalised(extent size, image_point pixel) {
    const image_point middle = middle_of(size);
    const double scale = 1 / half_side(size);
    return (image_point){(pixel.x - middle.x) * scale, (pixel.y - middle.y) * scale};
}

static inline void find_terms(image_point at, double terms[WARP_TERMS]) {
    const double x = at.x, y = at.y, xx = x * x, yy = y * y;
    terms[WARP_SHIFT] = 1;
    terms[WARP_ROLL] = terms[WARP_TILT] = x;
    terms[WARP_ZOOM] = y;
    terms[WARP_XY] = terms[WARP_SHARED_XY] = x * y;
    terms[WARP_YY] = yy;
    terms[WARP_XX] = terms[WARP_SHARED_XX] = xx;
    terms[WARP_XXY] = terms[WARP_SHARED_XXY] = xx * y;
    terms[WARP_XYY] = x * yy;
    terms[WARP_YYY] = y * yy;
    terms[WARP_XXX] = x * xx;
    terms[WARP_SHARED_XXXXY] = xx * xx * y;
    terms[WARP_SHARED_XXYYY] = xx * yy * y;
}

linear_system row_warp_system(extent size, const tie_points *points, equation *memory) {
    for (int i = 0; i < points->count; i++) {
        const tie_point *point = &points->items[i];
        double left[WARP_TERMS], right[WARP_TERMS];
        find_terms(normalised(size, point->left), left);
        find_terms(normalised(size, point->right), right);
        memory[i] = (equation){.value = point->left.y - point->right.y, .weight = point->weight};
        for (int term = 0; term < WARP_TERMS; term++)
            memory[i].terms[term] =
                half_side(size) * (right[term] - (term < RELATIVE_TERMS ? 0 : left[term]));
    }
    return (linear_system){memory, points->count, SPREADS, ROW_NOISE * points->unit};
}

static inline double row_offset(const row_warp *self, int view, image_point at) {
    double terms[WARP_TERMS], sum = 0;
    find_terms(at, terms);
    for (int term = view ? 0 : RELATIVE_TERMS; term < WARP_TERMS; term++)
        sum += self->coefficients[term] * terms[term];
    return sum;
}

double row_warp_row(const row_warp *self, int view, image_point pixel) {
    return pixel.y + half_side(self->size) * row_offset(self, view, normalised(self->size, pixel));
}

/* From the right view into the left one's frame, normalised. Rows cannot tell a move sideways, so
 * the middle of the result comes from the middle column. */
static similarity right_to_left(const row_warp *self) {
    const double *k = self->coefficients, tilt = k[WARP_TILT];
    const double along = tilt + k[WARP_ROLL], down = 1 + k[WARP_ZOOM], norm = 1 + tilt * tilt;
    const double cos = (down + tilt * along) / norm, sin = (along - tilt * down) / norm;
    const double middle_y = -k[WARP_SHIFT] / down;
    return (similarity){cos, sin, {sin * middle_y, -cos * middle_y}};
}

similarity row_warp_similarity(const row_warp *self) {
    const similarity forward = right_to_left(self);
    const double norm = forward.cos * forward.cos + forward.sin * forward.sin;
    const image_point middle = middle_of(self->size);
    const double half = half_side(self->size);
    similarity back = {forward.cos / norm, -forward.sin / norm, {0, 0}};
    const image_point moved = transformed(&back, (image_point){middle.x + half * forward.offset.x,
                                                               middle.y + half * forward.offset.y});
    back.offset = (image_point){middle.x - moved.x, middle.y - moved.y};
    return back;
}

/* In a pair that was rectified before, the columns are more likely right than this estimate. */
static bool moves_columns(const row_warp *self) {
    const double *k = self->coefficients;
    return fabs(k[WARP_ROLL]) + fabs(k[WARP_ZOOM]) + fabs(k[WARP_XY]) + fabs(k[WARP_YY]) >
           SMALL_TURN;
}

/* Fixed-point iteration, which converges because the warp is close to the identity. */
bool row_warp_source(const row_warp *self, int view, image_point place, image_point *pixel) {
    const double *k = self->coefficients, half = half_side(self->size);
    const bool turns = view && moves_columns(self);
    const similarity turn = right_to_left(self);
    const image_point wanted = normalised(self->size, place);
    image_point at = wanted;
    bool found = false;
    for (int step = 0; step < MAX_STEPS && !found && fabs(at.x) + fabs(at.y) < FAR_OUTSIDE;
         step++) {
        const double down = wanted.y - at.y - row_offset(self, view, at);
        at.y += down;
        /* A keystone scales x as it scales y. */
        const double keystone = at.x * (k[WARP_XY] * at.x + k[WARP_YY] * at.y);
        const double across = turns ? wanted.x - transformed(&turn, at).x - keystone : 0;
        at.x += across;
        found = (fabs(down) + fabs(across)) * half < EXACT_ENOUGH;
    }
    *pixel = (image_point){place.x + (at.x - wanted.x) * half, place.y + (at.y - wanted.y) * half};
    return found;
}

bool row_warp_moves_left(const row_warp *self) {
    for (int term = RELATIVE_TERMS; term < WARP_TERMS; term++)
        if (self->coefficients[term] != 0)
            return true;
    return false;
}
