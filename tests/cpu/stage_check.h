/* Holds each stage of the CPU pipeline against the reference. Needs neither cmocka nor OpenCL, so
 * that it runs on any target. */
#ifndef STEREO_TESTS_STAGE_CHECK_H
#define STEREO_TESTS_STAGE_CHECK_H

#include "cpu/pipeline.h"
#include "support/cases.h"

/* A pair, and the reference's map after each stage, worked out when first needed. */
typedef struct stage_check {
    test_pair pair;
    stereo_params params;
    int16_t *expected[MAX_CPU_STAGES];
    stereo_frame frame; /* has room for either output format */
} stage_check;

stage_check stage_check_open(test_pair pair, const stereo_params *params);
void stage_check_close(stage_check *self);

/* Fills in the config's size. Ends the program without memory. */
void create_pipeline(const stage_check *self, stereo_config config, const cpu_kernels *kernels,
                     cpu_pipeline *pipeline);

/* Runs the swapped pair, so that stale values show, then the pair stage by stage. Prints the first
 * difference, if there is one. */
bool stages_are_exact(stage_check *self, cpu_pipeline *pipeline);

#endif
