/* Reads frames as fast as they come, on a thread of its own, and keeps only the newest. */
#ifndef STEREO_CLI_COMMANDS_NEWEST_FRAME_H
#define STEREO_CLI_COMMANDS_NEWEST_FRAME_H

#include <stdbool.h>

#include "report/report.h"

enum {
    NEWEST_FRAME_SLOTS = 3 /* one to read into, the newest whole one, and the one in use */
};

typedef struct frame_handlers {
    /* Fills a slot; false ends the input. Its thread is cancelled if `use` ends first. */
    bool (*read)(void *user, int slot);
    /* On the calling thread; false stops everything. The last frame is never dropped. */
    bool (*use)(void *user, int slot);
    void *user;
} frame_handlers;

/* Reports a failure to start the thread. */
exit_status use_newest_frames(const frame_handlers *handlers);

#endif
