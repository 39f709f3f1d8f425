/* Each point of the view's outline moves along the line from the middle until it meets the edge of
 * a raw image. The least of these factors leaves no border, and the greatest loses nothing. */
#include "geometry/framing.h"

#include "geometry/calibration.h"

#define LARGEST_FACTOR 4.0 /* no plane holds all that a fisheye sees */

enum {
    POINTS_PER_SIDE = 256,
    BISECTIONS = 30
};

typedef struct framed_camera {
    const stereo_calibration *calibration;
    int index;
    lens model;
    image_point middle; /* of the view, and of the raw image */
} framed_camera;

static bool sees(const framed_camera *camera, image_point offset, double factor) {
    const image_point middle = camera->middle;
    const image_point pixel = {middle.x + factor * offset.x, middle.y + factor * offset.y};
    image_point raw;
    return lens_project(&camera->model, ray_through(camera->calibration, camera->index, pixel),
                        &raw) &&
           fabs(raw.x - middle.x) <= middle.x && fabs(raw.y - middle.y) <= middle.y;
}

static double factor_to_edge(const framed_camera *camera, image_point offset) {
    double inside = 1 / LARGEST_FACTOR, outside = LARGEST_FACTOR;
    for (int i = 0; i < BISECTIONS; i++) {
        const double factor = (inside + outside) / 2;
        *(sees(camera, offset, factor) ? &inside : &outside) = factor;
    }
    return inside;
}

/* From the middle, for an index below 4 x POINTS_PER_SIDE. */
static image_point outline_point(image_point half, int index) {
    const int side = index / POINTS_PER_SIDE, sign = side % 2 ? -1 : 1;
    const double along = 2.0 * (index % POINTS_PER_SIDE) / (POINTS_PER_SIDE - 1) - 1;
    return side < 2 ? (image_point){along * half.x, sign * half.y}
                    : (image_point){sign * half.x, along * half.y};
}

void apply_framing(stereo_calibration *calibration, int framing) {
    const image_point middle = {(calibration->width - 1) / 2.0, (calibration->height - 1) / 2.0};
    double tight = LARGEST_FACTOR, whole = 0;
    for (int index = 0; index < 2; index++) {
        const framed_camera camera = {calibration, index, lens_of(calibration, index), middle};
        for (int i = 0; i < 4 * POINTS_PER_SIDE; i++) {
            const double factor = factor_to_edge(&camera, outline_point(middle, i));
            tight = fmin(tight, factor);
            whole = fmax(whole, factor);
        }
    }
    const double share =
        (double)(framing - STEREO_FRAMING_TIGHT) / (STEREO_FRAMING_WHOLE - STEREO_FRAMING_TIGHT);
    const double scale = 1 / (tight + share * (whole - tight));
    for (int index = 0; index < 2; index++)
        zoom_camera(calibration->projection[index], 4, middle, (image_point){scale, scale});
}
