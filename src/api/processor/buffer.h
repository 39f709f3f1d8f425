/* Memory that is kept from pair to pair, and only grows. */
#ifndef STEREO_API_PROCESSOR_BUFFER_H
#define STEREO_API_PROCESSOR_BUFFER_H

#include <stdbool.h>

#include <stereo/stereo.h>

/* Starts zeroed. */
typedef struct reusable_buffer {
    void *data;
    size_t capacity;
    bool pinned; /* from stereo_matcher_buffer, and so freed with that matcher */
} reusable_buffer;

/* Makes room for `count` items, without keeping the content. The memory comes from `owner`, or from
 * the heap if that is NULL. Returns NULL for lack of memory. */
void *buffer_reserve(reusable_buffer *self, size_t count, size_t item_bytes, stereo_matcher *owner);

void buffer_free(reusable_buffer *self);

#endif
