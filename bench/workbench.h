/* What the kernel benchmarks share: a pair on the default OpenCL device, a profiling queue, and
 * the reference's answer. Any failure ends the program. */
#ifndef STEREO_BENCH_WORKBENCH_H
#define STEREO_BENCH_WORKBENCH_H

#include "grey_views.h"
#include "opencl/runtime/gpu.h"

typedef struct workbench {
    grey_views views;
    gpu gpu;
    stereo_opencl_frame frame;
    stereo_config config;
    stereo_params expected_for;
    int16_t *expected, *actual;
} workbench;

void workbench_open(workbench *self, const char *left_path, const char *right_path);
void workbench_close(workbench *self);

/* Ends the program if status is a failure. */
void require(stereo_status status, const stereo_error *error);

/* `variant_name` may be NULL. */
stereo_matcher *workbench_matcher(workbench *self, const stereo_params *params,
                                  const char *variant_name);

/* Waits for the matcher to do the frame. Takes a void pointer for median_ms. */
typedef struct matcher_job {
    workbench *bench;
    stereo_matcher *matcher;
} matcher_job;
void run_matcher_job(void *job);

/* Dirties the output, warms up, and returns the median wall-clock time of `run`. */
double median_ms(workbench *self, void (*run)(void *), void *job);

double median_of(double *values, int count);

/* Whether the output on the device equals the reference's. */
bool workbench_verify(workbench *self, const stereo_params *params);

#endif
