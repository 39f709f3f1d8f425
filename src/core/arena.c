#include "core/arena.h"

#include <stdlib.h>

/* Each block opens with a cache line that points to the block before it. */
enum {
    HEADER_BYTES = 64
};

void *arena_take(arena *self, uint64_t count, size_t item_bytes) {
    uint64_t bytes = 0;
    void *block = NULL;
    const bool overflows = __builtin_mul_overflow(count, item_bytes, &bytes);
    self->bytes += bytes;
    if (self->measuring)
        return NULL;
    if (overflows || bytes > PTRDIFF_MAX - HEADER_BYTES ||
        posix_memalign(&block, HEADER_BYTES, HEADER_BYTES + (size_t)bytes)) {
        self->failed = true;
        return NULL;
    }
    *(void **)block = self->newest;
    self->newest = block;
    return (char *)block + HEADER_BYTES;
}

void arena_free(arena *self) {
    while (self->newest) {
        void *block = self->newest;
        self->newest = *(void **)block;
        free(block);
    }
}
