/* Presets, limits and what follows from the parameters. */
#ifndef STEREO_CORE_PARAMS_H
#define STEREO_CORE_PARAMS_H

#include <stdbool.h>

#include <stereo/stereo.h>

stereo_status params_preset(stereo_params *params, stereo_method method, stereo_preset preset,
                            stereo_error *error);

stereo_status params_check(const stereo_params *params, stereo_error *error);

/* The highest cost that a SAD window can have. */
uint32_t params_max_sad(const stereo_params *params);

/* How many rows above and below its own a row of the results depends on. */
int params_reach(const stereo_params *params, bool confidence);

#endif
