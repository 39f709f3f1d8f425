/* Settings of the whole process, which the libraries leave to their program. */
#ifndef STEREO_CLI_COMMANDS_PROCESS_H
#define STEREO_CLI_COMMANDS_PROCESS_H

/* Call it before any file is opened or thread started. */
void prepare_process(void);

#endif
