/* What the matcher asks of a back end. The matcher has validated everything and filled in every
 * default: frames are 8-bit and their strides explicit.
 *
 * Beside its create function, a back end has one that returns the working memory which create
 * would take, and allocates nothing. Both keep to memory_limit as far as they can, and otherwise
 * take the least they can: cutting the frame into bands, and refusing, are the caller's jobs. */
#ifndef STEREO_CORE_BACKEND_H
#define STEREO_CORE_BACKEND_H

#include <stereo/stereo.h>

enum {
    MAX_QUEUE_DEPTH = 8
};

/* A back end's own state begins with this. */
typedef struct backend backend;
struct backend {
    /* Starts a frame in a free slot, 0 to queue_depth - 1. After a failure nothing is in flight
     * for that slot. */
    stereo_status (*submit)(backend *self, int slot, const stereo_frame *frame,
                            stereo_error *error);
    /* Finishes a slot's frame. NULL if submit does all the work. */
    stereo_status (*wait)(backend *self, int slot, stereo_error *error);
    /* Host memory that lives until destroy. NULL if plain memory serves as well. */
    stereo_status (*host_buffer)(backend *self, size_t bytes, void **buffer, stereo_error *error);
    /* Waits for frames in flight first. */
    void (*destroy)(backend *self);
    stereo_matcher_info info;
};

static inline size_t output_sample_bytes(stereo_output output) {
    return output == STEREO_OUTPUT_FLOAT ? sizeof(float) : sizeof(int16_t);
}

#endif
