#include "geometry/lens.h"

#define ANGLE_STEP 0.002 /* radians */
#define PINHOLE_LIMIT 1.5
#define FISHEYE_LIMIT 3.0

/* How much a pinhole lens enlarges a radius, given its square. */
static double radial_factor(const double *k, double r2) {
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
           (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

/* Usenko, Demmel and Cremers, "The Double Sphere Camera Model", which has both of these. */
static double double_sphere_radius(double xi, double alpha, double angle) {
    const double aside = sin(angle), ahead = xi + cos(angle);
    return aside / (alpha * hypot(aside, ahead) + (1 - alpha) * ahead);
}

static double extended_unified_radius(double alpha, double beta, double angle) {
    const double aside = sin(angle), ahead = cos(angle);
    return aside / (alpha * sqrt(beta * aside * aside + ahead * ahead) + (1 - alpha) * ahead);
}

/* The distance from the principal point, in focal lengths, of a ray at this angle. */
static double image_radius(const lens *self, double angle) {
    const double *k = self->distortion;
    if (self->model == STEREO_LENS_PINHOLE) {
        const double radius = tan(angle);
        return radius * radial_factor(k, radius * radius);
    }
    if (self->model == STEREO_LENS_DOUBLE_SPHERE)
        return double_sphere_radius(k[0], k[1], angle);
    if (self->model == STEREO_LENS_EXTENDED_UNIFIED)
        return extended_unified_radius(k[0], k[1], angle);
    const double a2 = angle * angle;
    return angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
}

/* Rational fits often have a pole and a zero that all but cancel. The model ends only where the
 * radius keeps falling for longer than such a glitch. */
static double find_widest_angle(const lens *self) {
    enum {
        GLITCH_STEPS = 25
    };
    const double limit = self->model == STEREO_LENS_PINHOLE ? PINHOLE_LIMIT : FISHEYE_LIMIT;
    double previous = 0;
    int rising_until = 0;
    for (int step = 1; step * ANGLE_STEP <= limit && step - rising_until < GLITCH_STEPS; step++) {
        const double radius = image_radius(self, step * ANGLE_STEP);
        if (radius > previous && previous >= 0)
            rising_until = step;
        previous = radius;
    }
    return rising_until * ANGLE_STEP;
}

lens lens_of(const stereo_calibration *calibration, int camera) {
    lens self = {.model = calibration->lens[camera],
                 .matrix = calibration->matrix[camera],
                 .distortion = calibration->distortion[camera]};
    self.widest_angle = find_widest_angle(&self);
    self.cos_widest_angle = cos(self.widest_angle);
    return self;
}

double lens_magnification(const stereo_calibration *calibration, int camera) {
    return calibration->lens[camera] == STEREO_LENS_DOUBLE_SPHERE
               ? 1 / (1 + calibration->distortion[camera][0])
               : 1;
}

vector3 ray_through(const stereo_calibration *calibration, int camera, image_point pixel) {
    const double *projection = calibration->projection[camera];
    const double down = (pixel.y - projection[6]) / projection[5];
    const double across = (pixel.x - projection[2] - projection[1] * down) / projection[0];
    return rotated_back(calibration->rectification[camera], (vector3){across, down, 1});
}

static image_point through_pinhole(const double *k, vector3 ray) {
    const double x = ray.x / ray.z, y = ray.y / ray.z, r2 = x * x + y * y;
    const double factor = radial_factor(k, r2), p1 = k[2], p2 = k[3];
    return (image_point){
        x * factor + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + r2 * (k[8] + r2 * k[9]),
        y * factor + 2 * p2 * x * y + p1 * (r2 + 2 * y * y) + r2 * (k[10] + r2 * k[11])};
}

static image_point through_fisheye(const lens *self, vector3 ray) {
    const double aside = hypot(ray.x, ray.y);
    const double scale = aside > 0 ? image_radius(self, atan2(aside, ray.z)) / aside : 0;
    return (image_point){ray.x * scale, ray.y * scale};
}

bool lens_project(const lens *self, vector3 ray, image_point *pixel) {
    const bool seen = ray.z >= length3(ray) * self->cos_widest_angle;
    if (!seen)
        ray.z = hypot(ray.x, ray.y) / tan(self->widest_angle);
    const image_point distorted = self->model == STEREO_LENS_PINHOLE
                                      ? through_pinhole(self->distortion, ray)
                                      : through_fisheye(self, ray);
    const double *m = self->matrix;
    *pixel =
        (image_point){m[0] * distorted.x + m[1] * distorted.y + m[2], m[4] * distorted.y + m[5]};
    return seen;
}
