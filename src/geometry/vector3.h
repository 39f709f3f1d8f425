/* Points and rotations in space. Matrices are row-major. */
#ifndef STEREO_GEOMETRY_VECTOR3_H
#define STEREO_GEOMETRY_VECTOR3_H

#include <math.h>

typedef struct vector3 {
    double x, y, z;
} vector3;

static inline vector3 vector3_of(const double values[3]) {
    return (vector3){values[0], values[1], values[2]};
}

static inline void vector3_store(vector3 v, double values[3]) {
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
}

static inline vector3 sum3(vector3 a, vector3 b) {
    return (vector3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector3 scaled3(vector3 v, double factor) {
    return (vector3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double dot3(vector3 a, vector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector3 cross3(vector3 a, vector3 b) {
    return (vector3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length3(vector3 v) {
    return sqrt(dot3(v, v));
}

static inline vector3 unit3(vector3 v) {
    return scaled3(v, 1 / length3(v));
}

static inline vector3 rotated(const double rotation[9], vector3 v) {
    return (vector3){dot3(vector3_of(rotation), v), dot3(vector3_of(rotation + 3), v),
                     dot3(vector3_of(rotation + 6), v)};
}

static inline vector3 rotated_back(const double rotation[9], vector3 v) {
    return sum3(sum3(scaled3(vector3_of(rotation), v.x), scaled3(vector3_of(rotation + 3), v.y)),
                scaled3(vector3_of(rotation + 6), v.z));
}

#endif
