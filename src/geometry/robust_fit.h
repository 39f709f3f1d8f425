/* Linear least squares that ignores outliers, for models of the distance between two rows. */
#ifndef STEREO_GEOMETRY_ROBUST_FIT_H
#define STEREO_GEOMETRY_ROBUST_FIT_H

enum {
    MAX_UNKNOWNS = 16
};

/* The sum of terms x unknowns should be `value`, which is in pixels. */
typedef struct equation {
    double terms[MAX_UNKNOWNS], value;
    double weight;
    double trust; /* from 0 for an outlier to 1; robust_fit sets it */
} equation;

typedef struct linear_system {
    equation *equations;
    int count;
    const double *spreads; /* each unknown's likely size, which holds it where the data do not */
    double noise;          /* of a good value */
} linear_system;

/* Improves the first `unknowns` of a solution whose inliers are off by up to `tolerance`. */
void robust_fit(linear_system *self, int unknowns, double tolerance, double solution[MAX_UNKNOWNS]);

/* Trusts the equations as far as this solution fits them. Returns the sum. */
double trust_solution(linear_system *self, const double solution[MAX_UNKNOWNS]);

/* Fits the first `unknowns` to the trusted equations. The rest become 0. */
void fit_trusted(const linear_system *self, int unknowns, double solution[MAX_UNKNOWNS]);

double equation_error(const equation *self, const double solution[MAX_UNKNOWNS]);

/* The root mean square by which two solutions differ over the trusted equations. */
double solution_distance(const linear_system *self, const double first[MAX_UNKNOWNS],
                         const double second[MAX_UNKNOWNS]);

int count_inliers(const linear_system *self, const double solution[MAX_UNKNOWNS], double tolerance);

#endif
