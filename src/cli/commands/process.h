/* Settings of the whole process, which the libraries leave to their program. */
#ifndef STEREO_CLI_COMMANDS_PROCESS_H
#define STEREO_CLI_COMMANDS_PROCESS_H

#include <stdbool.h>
#include <sys/resource.h>

/* Whether ulimit has set a limit, such as RLIMIT_AS. */
bool is_limited(int resource);

/* Call it before any file is opened or thread started. */
void prepare_process(void);

#endif
