#include "geometry/robust_fit.h"

#include <math.h>
#include <string.h>

enum {
    INLIER_NOISES = 2,
    ROUNDS = 16,
    NARROWING_ROUNDS = 12
};

double equation_error(const equation *self, const double solution[MAX_UNKNOWNS]) {
    double error = self->value;
    for (int i = 0; i < MAX_UNKNOWNS; i++)
        error -= self->terms[i] * solution[i];
    return error;
}

/* Gaussian elimination. The priors make the matrix positive definite, so it needs no pivoting. */
static void solve(double matrix[][MAX_UNKNOWNS], double *values, int size) {
    for (int pivot = 0; pivot < size; pivot++)
        for (int row = pivot + 1; row < size; row++) {
            const double factor = matrix[pivot][row] / matrix[pivot][pivot];
            for (int column = row; column < size; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            values[row] -= factor * values[pivot];
        }
    for (int row = size - 1; row >= 0; row--) {
        for (int column = row + 1; column < size; column++)
            values[row] -= matrix[row][column] * values[column];
        values[row] /= matrix[row][row];
    }
}

void fit_trusted(const linear_system *self, int unknowns, double solution[MAX_UNKNOWNS]) {
    double normal[MAX_UNKNOWNS][MAX_UNKNOWNS] = {{0}}; /* its upper triangle */
    memset(solution, 0, MAX_UNKNOWNS * sizeof *solution);
    for (int i = 0; i < unknowns; i++)
        normal[i][i] = pow(self->noise / self->spreads[i], 2);
    for (const equation *at = self->equations; at < self->equations + self->count; at++)
        for (int row = 0; row < unknowns; row++) {
            const double weighted = at->weight * at->trust * at->terms[row];
            for (int column = row; column < unknowns; column++)
                normal[row][column] += weighted * at->terms[column];
            solution[row] += weighted * at->value;
        }
    solve(normal, solution, unknowns);
}

/* Geman and McClure's weights. */
static double set_trust(linear_system *self, const double solution[MAX_UNKNOWNS], double scale) {
    double sum = 0;
    for (equation *at = self->equations; at < self->equations + self->count; at++) {
        const double error = equation_error(at, solution) / scale;
        at->trust = 1 / ((1 + error * error) * (1 + error * error));
        sum += at->trust;
    }
    return sum;
}

double trust_solution(linear_system *self, const double solution[MAX_UNKNOWNS]) {
    return set_trust(self, solution, INLIER_NOISES * self->noise);
}

/* Reweighted least squares, with a scale that narrows to the noise. */
void robust_fit(linear_system *self, int unknowns, double tolerance,
                double solution[MAX_UNKNOWNS]) {
    const double narrowest = fmin(INLIER_NOISES * self->noise, tolerance);
    for (int round = 0; round < ROUNDS; round++) {
        const double progress = fmin((double)round / NARROWING_ROUNDS, 1);
        set_trust(self, solution, tolerance * pow(narrowest / tolerance, progress));
        fit_trusted(self, unknowns, solution);
    }
}

double solution_distance(const linear_system *self, const double first[MAX_UNKNOWNS],
                         const double second[MAX_UNKNOWNS]) {
    double sum = 0, trust = 0;
    for (const equation *at = self->equations; at < self->equations + self->count; at++) {
        sum += at->trust * pow(equation_error(at, first) - equation_error(at, second), 2);
        trust += at->trust;
    }
    return trust > 0 ? sqrt(sum / trust) : 0;
}

int count_inliers(const linear_system *self, const double solution[MAX_UNKNOWNS],
                  double tolerance) {
    int inliers = 0;
    for (int i = 0; i < self->count; i++)
        inliers += fabs(equation_error(&self->equations[i], solution)) <= tolerance;
    return inliers;
}
