/* Tuning on first use. A GPU that shares the host's memory may well be slower than its CPU, and
 * only timing can tell. */
#ifndef STEREO_API_AUTOTUNE_H
#define STEREO_API_AUTOTUNE_H

#include <stereo/stereo.h>

/* If the config leaves the choice to `auto`, which would take such a GPU, and no saved tuning
 * covers all its variants: times them and the CPU, and saves the fastest that equals the reference.
 * It cannot fail, since `auto` works without it. */
void autotune(const stereo_config *config, const stereo_params *params);

#endif
