/* Does numbered tasks on several threads, and concludes them in order. */
#ifndef STEREO_CLI_COMMANDS_WORK_QUEUE_H
#define STEREO_CLI_COMMANDS_WORK_QUEUE_H

#include <stdbool.h>

/* No task starts until the one so far ahead of it is concluded, so the two may share a place. */
#define WORK_WINDOW 512

typedef struct work_plan {
    int first, end;
    int threads; /* 0: the cores that the process may use */
    void (*work)(void *user, int task);
    /* Never runs beside itself. After it returns false, no further task starts. */
    bool (*conclude)(void *user, int task);
    void *user;
} work_plan;

/* Returns the number of the first task that it did not start. */
int work_through(const work_plan *plan);

#endif
