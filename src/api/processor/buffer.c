#include "api/processor/buffer.h"

#include <stdlib.h>

void *buffer_reserve(reusable_buffer *self, size_t count, size_t item_bytes,
                     stereo_matcher *owner) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes))
        return NULL;
    if (bytes <= self->capacity && (self->pinned || !owner))
        return self->data;
    buffer_free(self);
    if (owner)
        stereo_matcher_buffer(owner, bytes, &self->data, NULL);
    else
        self->data = malloc(bytes);
    self->capacity = self->data ? bytes : 0;
    self->pinned = owner != NULL;
    return self->data;
}

void buffer_free(reusable_buffer *self) {
    if (!self->pinned)
        free(self->data);
    *self = (reusable_buffer){0};
}
