/* Holds each stage of a back end against the reference. The plan says which planes to compare
 * after each. Needs neither cmocka nor OpenCL, so that it runs on any target. */
#ifndef STEREO_TESTS_STAGE_CHECK_H
#define STEREO_TESTS_STAGE_CHECK_H

#include "core/plan.h"
#include "support/cases.h"

/* A place in a plane. Only the features have a second view. For SGM, that has an entry for every
 * partner of a left pixel: x is column x - (disparities - 1) - min_disparity, clamped. */
typedef struct plane_place {
    unsigned plane;
    int view, x, y;
} plane_place;

/* A back end at work on a plan. */
typedef struct stage_runner {
    const char *name;
    void *self;
    unsigned hidden_planes; /* which it cannot show */
    void (*begin)(void *self, const stereo_frame *frame);
    /* Runs the next stage, whose index is `first`. Returns that of the last one fused with it. */
    int (*run)(void *self, int first);
    uint32_t (*sample)(void *self, plane_place at);
} stage_runner;

/* A pair, and the reference's planes after each stage. */
typedef struct stage_check {
    test_pair pair;
    plan plan;
    stereo_frame frame;
    uint32_t *expected[MAX_STAGES][PLANE_COUNT];
} stage_check;

/* The config gives the rig and the outputs. Ends the program without memory. */
stage_check stage_check_open(test_pair pair, stereo_config config, const stereo_params *params);
void stage_check_close(stage_check *self);

/* Runs the first `count` stages on the swapped pair, so that stale values show, and then on the
 * pair. Prints the first difference, if there is one. */
bool stages_are_exact(const stage_check *self, stage_runner runner, int count);

#endif
