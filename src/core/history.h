/* The history: what the temporal stage keeps from one frame for the next. reference/temporal.c
 * defines the stage.
 *
 * Every back end lays it out alike, so that it can pass between them. A row holds its pixels'
 * disparities, then their intensities, then their lives. All zeros is an empty history. */
#ifndef STEREO_CORE_HISTORY_H
#define STEREO_CORE_HISTORY_H

#include "core/arena.h"
#include "core/planes.h"

enum {
    TEMPORAL_SPACING = 4,                   /* of the 5x5 taps that are watched for change */
    TEMPORAL_RADIUS = 2 * TEMPORAL_SPACING, /* an object's disparity spills nearly this far */
    TEMPORAL_NOISE = 16,                    /* a larger difference in intensity is a change */
    TEMPORAL_LIFE = 8,                      /* frames for which a measurement may be held */
    TEMPORAL_AGREEMENT = 15, /* the most by which averaged disparities differ, in sixteenths */
    HISTORY_PIXEL_BYTES = 4
};

typedef struct history_row {
    int16_t *disparity;
    uint8_t *intensity;
    uint8_t *life; /* frames for which the disparity may still be held; 0 if there is none */
} history_row;

/* Of that many rows, and so the offset of the next. */
static inline uint64_t history_bytes(int width, int rows) {
    return (uint64_t)width * rows * HISTORY_PIXEL_BYTES;
}

static inline history_row history_row_at(uint8_t *plane, int width, int y) {
    uint8_t *row = plane + history_bytes(width, y), *intensity = row + width * sizeof(int16_t);
    return (history_row){(int16_t *)row, intensity, intensity + width};
}

/* In host memory. A frame reads `earlier` and writes `later`, and only a finished frame exchanges
 * them, so one that fails or is cancelled leaves no trace. */
typedef struct history {
    extent size;
    uint8_t *earlier, *later;
} history;

/* It starts empty. */
history history_take(arena *memory, extent size);

/* After a finished frame. */
void history_advance(history *self);

#endif
