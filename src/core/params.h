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

/* Keeps the method, which must be valid, and the range. */
void params_apply_preset(stereo_params *params, stereo_preset preset);

stereo_status params_preset(stereo_params *params, stereo_method method, stereo_preset preset,
                            stereo_error *error);

/* A refusal begins with a parameter's name. */
stereo_status params_check(const stereo_params *params, stereo_error *error);

/* The same, but the range may be STEREO_AUTO. */
stereo_status params_check_open_range(const stereo_params *params, stereo_error *error);

/* The highest cost that a SAD window can have. */
uint32_t params_max_sad(const stereo_params *params);

#endif
