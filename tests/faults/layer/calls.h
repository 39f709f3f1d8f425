/* What the layer's files share. */
#ifndef STEREO_TESTS_LAYER_CALLS_H
#define STEREO_TESTS_LAYER_CALLS_H

#include "layer.h"

#include <CL/cl_layer.h>

/* PoCL, through the loader. */
extern const cl_icd_dispatch *next;

/* Counts a call. Returns the code that it is to fail with, or 0. */
cl_int injected_failure(void);

#define MAY_FAIL()                                                                                 \
    do {                                                                                           \
        const cl_int failure_ = injected_failure();                                                \
        if (failure_)                                                                              \
            return failure_;                                                                       \
    } while (0)

/* For calls that return an object. */
#define MAY_FAIL_TO_CREATE(code)                                                                   \
    do {                                                                                           \
        const cl_int failure_ = injected_failure();                                                \
        if (failure_)                                                                              \
            return not_created(code, failure_);                                                    \
    } while (0)

static inline void *not_created(cl_int *code, cl_int failure) {
    if (code)
        *code = failure;
    return NULL;
}

static inline cl_int refusal(cl_int code) {
    layer.tally.refusals++;
    return code;
}

void intercept_queries(cl_icd_dispatch *table);
void intercept_objects(cl_icd_dispatch *table);
void intercept_commands(cl_icd_dispatch *table);

#endif
