/* From the options to the library's structs, for every command that matches. */
#ifndef STEREO_CLI_OPTIONS_MATCHING_OPTIONS_H
#define STEREO_CLI_OPTIONS_MATCHING_OPTIONS_H

#include "options/options.h"

/* Refuses options that do not go together. Reads no file. */
exit_status check_matching_options(const options *given, stereo_params *params);

/* Warns of the settings that do nothing where each pair is matched alone. */
void warn_of_ignored_for_pairs(const options *given, const stereo_params *params);

/* All but the images' shape and the rig. */
stereo_config config_from_options(const options *given);

/* The same input and output, on the reference back end. */
stereo_config reference_config(const options *given);

/* The STEREO_WANT_... bits that the output files need. */
unsigned wanted_outputs(const options *given);

/* Where compiled kernels and tuning are kept: $XDG_CACHE_HOME/stereo, or else ~/.cache/stereo.
 * NULL if neither variable is set. */
const char *cache_folder(void);

#endif
