#include "opencl/variant.h"

#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "opencl/stages/designs.h"

enum {
    LEAST_TILED_GROUP = 16 /* below it, a tile's work-items have too much to hold */
};

/* Among variants that suit a device equally, the earlier leads. */
static const variant variants[] = {
    {"nvidia", .made_for = ARCH_NVIDIA, .inline_ptx = true, .least_group = LEAST_TILED_GROUP,
     .speckle = &SPECKLE_TILED},
    {"portable", .least_group = LEAST_TILED_GROUP, .speckle = &SPECKLE_TILED},
    {"mali", .made_for = ARCH_BIFROST | ARCH_VALHALL, .never_on = ARCH_MIDGARD,
     .least_group = LEAST_TILED_GROUP, .plane_margin = SAD_HALVES_MARGIN,
     .speckle = &SPECKLE_VECTOR,
     .stages =
         {[STAGE_SAD] = &SAD_HALVES, [STAGE_CENSUS] = &SGM_HALVES, [STAGE_SGM] = &SGM_HALVES}},
    {"vector", .barrier_free = true, .least_group = 1, .speckle = &SPECKLE_VECTOR,
     .stages = {[STAGE_SAD] = &SAD_VECTOR, [STAGE_CENSUS] = &SGM_LINES, [STAGE_SGM] = &SGM_LINES}},
};

/* vabsdiff4 came with compute capability 3.0. */
static bool can_run(const device *target, const variant *candidate) {
    return !(candidate->never_on & target->architecture) &&
           (!candidate->inline_ptx || target->nvidia_capability >= 30);
}

typedef enum fitness {
    MADE_FOR_IT,
    SUITED,
    UNSUITED
} fitness;

/* Tiles pay for their staging and barriers only in a GPU's own local memory. */
static fitness fitness_for(const device *target, const variant *candidate) {
    if (candidate->made_for & target->architecture)
        return MADE_FOR_IT;
    return candidate->barrier_free != target->has_own_local_memory ? SUITED : UNSUITED;
}

const variant *variant_at(const device *target, int rank) {
    for (fitness level = MADE_FOR_IT; level <= UNSUITED; level++)
        for (const variant *next = variants; next < variants + COUNT_OF(variants); next++)
            if (can_run(target, next) && fitness_for(target, next) == level && rank-- == 0)
                return next;
    return NULL;
}

void variant_names(const device *target, char *names, size_t room) {
    size_t used = 0;
    for (int rank = 0; variant_at(target, rank) && used < room; rank++)
        used += snprintf(names + used, room - used, "%s%s", rank ? " " : "",
                         variant_at(target, rank)->name);
}

stereo_status variant_choose(const device *target, const char *name, const variant **chosen,
                             stereo_error *error) {
    for (int rank = 0; (*chosen = variant_at(target, rank)); rank++)
        if (!name || strcmp(name, (*chosen)->name) == 0)
            return STEREO_OK;
    char names[sizeof target->info.variants];
    variant_names(target, names, sizeof names);
    return FAIL(error, STEREO_ERROR_ARGUMENT, "%s has no kernel variant '%s'; it has: %s",
                target->info.name, name, names);
}
