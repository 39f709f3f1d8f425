#include "core/history.h"

#include <string.h>

#include "core/backend.h"

static size_t bytes_above(const history *self, int row) {
    return (size_t)history_bytes(self->size.width, row);
}

static void clear(history *self) {
    memset(self->earlier, 0, bytes_above(self, self->size.height));
}

history history_take(arena *memory, extent size) {
    history taken = {.size = size};
    taken.earlier = arena_take(memory, pixels_in(size), HISTORY_PIXEL_BYTES);
    taken.later = arena_take(memory, pixels_in(size), HISTORY_PIXEL_BYTES);
    if (taken.earlier)
        clear(&taken);
    return taken;
}

void history_advance(history *self) {
    *self = (history){self->size, .earlier = self->later, .later = self->earlier};
}

stereo_status backend_load_history(backend *self, const uint8_t *from, stereo_error *error) {
    history *own = self->history;
    if (!own)
        return self->load_history(self, from, error);
    if (from)
        memcpy(own->earlier, from, bytes_above(own, own->size.height));
    else
        clear(own);
    return STEREO_OK;
}

stereo_status backend_save_history(backend *self, int first_row, uint8_t *to, stereo_error *error) {
    const history *own = self->history;
    if (!own)
        return self->save_history(self, first_row, to, error);
    const size_t skipped = bytes_above(own, first_row);
    memcpy(to + skipped, own->earlier + skipped, bytes_above(own, own->size.height) - skipped);
    return STEREO_OK;
}
