#include "commands/command.h"

const command *const COMMANDS[] = {&MATCH_COMMAND,
                                   &BATCH_COMMAND,
                                   &STREAM_COMMAND,
                                   &EVAL_COMMAND,
                                   &BENCH_COMMAND,
                                   &DEVICES_COMMAND,
                                   NULL};
