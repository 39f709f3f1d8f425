/* Presets, limits and what follows from the parameters. */
#ifndef STEREO_CORE_PARAMS_H
#define STEREO_CORE_PARAMS_H

#include <stdbool.h>
#include <string.h>

#include "core/param_table.h"

static inline int params_load(const stereo_params *params, const param_spec *spec) {
    int value;
    memcpy(&value, (const char *)params + spec->offset, sizeof value);
    return value;
}

static inline void params_store(stereo_params *params, const param_spec *spec, int value) {
    memcpy((char *)params + spec->offset, &value, sizeof value);
}

static inline float params_load_length(const stereo_params *params, const param_spec *spec) {
    float length;
    memcpy(&length, (const char *)params + spec->offset, sizeof length);
    return length;
}

static inline bool params_limit_depth(const stereo_params *params) {
    return params->min_depth > 0 || params->max_depth > 0;
}

static inline bool params_refine(const stereo_params *params) {
    return params->refine && params->method == STEREO_METHOD_SGM;
}

/* The refiner starts from the filled map. */
static inline bool params_fill(const stereo_params *params) {
    return params->fill || params_refine(params);
}

/* Keeps the method, which must be valid, and the range. */
void params_apply_preset(stereo_params *params, stereo_preset preset);

stereo_status params_preset(stereo_params *params, stereo_method method, stereo_preset preset,
                            stereo_error *error);

/* A refusal begins with a parameter's name. */
stereo_status params_check(const stereo_params *params, stereo_error *error);

/* The same, but the range may be STEREO_AUTO. */
stereo_status params_check_open_range(const stereo_params *params, stereo_error *error);

/* The largest step within one of the speckle filter's regions, in sixteenths of a pixel. */
int params_speckle_step(const stereo_params *params);

/* The highest cost that a SAD window can have. */
uint32_t params_max_sad(const stereo_params *params);

#endif
