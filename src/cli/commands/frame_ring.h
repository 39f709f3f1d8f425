/* Carries frames round a ring of slots, from a reading thread through the matcher's queue to a
 * writing thread. No frame waits for a later one. */
#ifndef STEREO_CLI_COMMANDS_FRAME_RING_H
#define STEREO_CLI_COMMANDS_FRAME_RING_H

#include <stdbool.h>

#include "cli/report/report.h"

enum {
    CONVEYOR_QUEUE_DEPTH = 3,                 /* upload, kernels and download */
    CONVEYOR_SLOTS = CONVEYOR_QUEUE_DEPTH + 2 /* and one each to read into and to write from */
};

typedef struct conveyor {
    stereo_matcher *matcher;
    int queue_depth; /* the frames to have in the matcher at most */
    stereo_frame frames[CONVEYOR_SLOTS];
    /* Fills a slot; false ends the input. It is cancelled, as a thread, if writing ends first. */
    bool (*read)(void *user, int slot);
    /* Takes a slot's result; false stops everything. */
    bool (*write)(void *user, int slot);
    void *user;
} conveyor;

/* Slot 0 holds the first frame already. Reports a failure of the matcher or the threads. */
exit_status conveyor_run(const conveyor *plan);

#endif
