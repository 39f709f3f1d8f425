/* Host allocations that are freed together. */
#ifndef STEREO_CORE_ARENA_H
#define STEREO_CORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct arena {
    void *newest;
    uint64_t bytes; /* asked for so far, granted or not */
    bool failed;    /* so that a run of allocations needs one check */
    bool measuring; /* only count: every block is NULL */
} arena;

/* Uninitialised memory, aligned to a cache line, or NULL. The product may exceed size_t. */
void *arena_take(arena *self, uint64_t count, size_t item_bytes);

void arena_free(arena *self);

#endif
