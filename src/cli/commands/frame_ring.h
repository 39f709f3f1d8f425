/* Carries frames round a ring of slots, from a reading thread through the processor's queue to a
 * writing thread. No frame waits for a later one. */
#ifndef STEREO_CLI_COMMANDS_FRAME_RING_H
#define STEREO_CLI_COMMANDS_FRAME_RING_H

#include <stdbool.h>

#include <stereo/processor.h>

#include "report/report.h"

enum {
    RING_QUEUE_DEPTH = 3,             /* upload, kernels and download */
    RING_SLOTS = RING_QUEUE_DEPTH + 2 /* and one each to read into and to write from */
};

typedef struct frame_ring {
    stereo_processor *processor;
    int queue_depth; /* the most frames to have in the processor at once */
    stereo_pair pairs[RING_SLOTS];
    /* Fills a slot's images; false ends the input. Its thread is cancelled if writing ends first.
     */
    bool (*read)(void *user, int slot);
    /* False stops everything. The ring releases the result. */
    bool (*write)(void *user, int slot, const stereo_result *result);
    void *user;
} frame_ring;

/* Reports a failure of the processor or the threads. After an early stop, the results that were
 * not written stay with the processor until it is destroyed. */
exit_status frame_ring_run(const frame_ring *ring);

#endif
