#ifndef STEREO_CLI_COMMANDS_INTERRUPT_H
#define STEREO_CLI_COMMANDS_INTERRUPT_H

/* Makes SIGINT, SIGTERM and SIGHUP remove temporary files before they end the process.
 * Call it before any other thread starts. */
void clean_up_on_interrupt(void);

/* Has such a signal call `hook` first, on a thread of its own; NULL for nothing. Once a signal has
 * come this never returns, so the hook's data stays valid. */
void set_interrupt_hook(void (*hook)(void *user), void *user);

#endif
