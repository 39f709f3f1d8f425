#include "core/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Each block opens with a cache line that points to the block before it. */
enum {
    HEADER_BYTES = 64,
    HUGE_PAGE = 2 << 20
};

void *arena_take(arena *self, uint64_t count, size_t item_bytes) {
    uint64_t bytes = 0;
    void *block = NULL;
    const bool overflows = __builtin_mul_overflow(count, item_bytes, &bytes);
    self->bytes += bytes;
    if (self->measuring)
        return NULL;
    if (overflows || bytes > PTRDIFF_MAX - HEADER_BYTES ||
        posix_memalign(&block, bytes < HUGE_PAGE ? HEADER_BYTES : HUGE_PAGE,
                       HEADER_BYTES + (size_t)bytes)) {
        self->failed = true;
        return NULL;
    }
    /* Faults on small pages would add a third to the first frame. This is only advice. */
    if (bytes >= HUGE_PAGE)
        madvise(block, (size_t)bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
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
