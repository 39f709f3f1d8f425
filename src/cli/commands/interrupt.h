#ifndef STEREO_CLI_COMMANDS_INTERRUPT_H
#define STEREO_CLI_COMMANDS_INTERRUPT_H

/* Makes SIGINT, SIGTERM and SIGHUP remove temporary files before they end the process.
 * Call it before any other thread starts. */
void clean_up_on_interrupt(void);

#endif
