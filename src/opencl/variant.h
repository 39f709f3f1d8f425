/* Kernel variants: ways to compute the same bytes that suit different devices. */
#ifndef STEREO_OPENCL_VARIANT_H
#define STEREO_OPENCL_VARIANT_H

#include "opencl/runtime/device.h"

typedef struct variant {
    const char *name;
    bool inline_ptx;
    bool barrier_free; /* no local memory or barriers: runs at any work-group size, down to 1 */
} variant;

/* The device's variants, best first; NULL past the last. */
const variant *variant_at(const device *target, int rank);

/* Writes their names, separated by spaces. */
void variant_names(const device *target, char *names, size_t room);

/* The variant of that name, or the best if name is NULL. */
stereo_status variant_choose(const device *target, const char *name, const variant **chosen,
                             stereo_error *error);

#endif
