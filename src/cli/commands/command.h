/* The commands, each in a file of its own. */
#ifndef STEREO_CLI_COMMANDS_COMMAND_H
#define STEREO_CLI_COMMANDS_COMMAND_H

#include "options/options.h"

typedef struct command {
    const char *name;     /* the first operand; NULL for the main job, which needs none */
    const char *operands; /* as the usage line shows them */
    const char *purpose;  /* in a few words */
    const char *details;  /* ends the command's help */
    unsigned option_groups;
    exit_status (*run)(const options *given, int operand_count, const char *const *operands);
} command;

extern const command MATCH_COMMAND, BATCH_COMMAND, STREAM_COMMAND, EVAL_COMMAND, BENCH_COMMAND,
    DEVICES_COMMAND;

/* All of them, in the order of the help. Ends with NULL. */
extern const command *const COMMANDS[];

#endif
