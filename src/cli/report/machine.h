/* What a published timing must say of the machine. */
#ifndef STEREO_CLI_REPORT_MACHINE_H
#define STEREO_CLI_REPORT_MACHINE_H

#include <sys/utsname.h>

/* A text that the system does not give is empty. */
typedef struct machine {
    char board[128];
    char cpu[256]; /* each kind of core, as in "4 x Cortex-A55 + 4 x Cortex-A76" */
    char distribution[128];
    struct utsname kernel;
} machine;

/* Reads /proc and /etc under `root`, which is "" except in tests. */
machine describe_machine(const char *root);

#endif
