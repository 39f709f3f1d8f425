/* The CPU pipeline, as the stage check runs and reads it. */
#ifndef STEREO_TESTS_CPU_RUNNER_H
#define STEREO_TESTS_CPU_RUNNER_H

#include "cpu/pipeline.h"
#include "stages/stage_check.h"

/* Creates the pipeline, for the caller to destroy. Ends the program without memory. */
stage_runner cpu_runner(cpu_pipeline *pipeline, const plan *stages, const cpu_kernels *kernels,
                        int threads);

#endif
