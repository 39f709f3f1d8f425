/* OpenCL drivers take longer to start than a pair takes to read, so they start beside it. */
#ifndef STEREO_CLI_COMMANDS_DRIVER_START_H
#define STEREO_CLI_COMMANDS_DRIVER_START_H

#include <stdbool.h>

#include <stereo/stereo.h>

/* For a run of one pair. Starts the drivers on a thread, if this back end may use them. The first
 * matcher waits for that, and reports any failure. */
void start_drivers_early(stereo_backend backend);

/* While this holds, exit() is unsafe: it would run the destructors of a half-started driver. */
bool drivers_are_starting(void);

#endif
