/* Kernel variants: ways to compute the same bytes that suit different devices. */
#ifndef STEREO_OPENCL_VARIANT_H
#define STEREO_OPENCL_VARIANT_H

#include "core/plan.h"
#include "opencl/runtime/device.h"

typedef struct gpu_stage gpu_stage;

typedef struct speckle_tile {
    int width, height;
    int items; /* that share it */
    int group;
} speckle_tile;

/* The speckle filter's first kernel, which finds the regions within tiles. */
typedef struct speckle_design {
    const char *source, *kernel;
    speckle_tile (*tile)(const stereo_device_info *limits);
} speckle_design;

typedef struct variant {
    const char *name;
    unsigned made_for; /* the architectures on which it leads */
    unsigned never_on; /* those whose compilers or registers it overwhelms */
    bool inline_ptx;
    bool barrier_free; /* no local memory or barriers */
    int least_group;   /* the smallest limit on work-groups that it can meet */
    int plane_margin;  /* further columns on both sides of the prefilter's planes */
    const speckle_design *speckle;
    const gpu_stage *stages[STAGE_KINDS]; /* its own entries; NULL for those that all share */
} variant;

/* The device's variants, best first; NULL past the last. */
const variant *variant_at(const device *target, int rank);

/* Writes their names, separated by spaces. */
void variant_names(const device *target, char *names, size_t room);

/* The variant of that name, or the best if name is NULL. */
stereo_status variant_choose(const device *target, const char *name, const variant **chosen,
                             stereo_error *error);

#endif
