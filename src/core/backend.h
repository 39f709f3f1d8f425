/* What the matcher asks of a back end. The matcher has validated everything and filled in every
 * default: frames are 8-bit and their strides explicit.
 *
 * Beside its create function, a back end has one that returns the working memory which create
 * would take, and allocates nothing. Both keep to memory_limit as far as they can, and otherwise
 * take the least they can: cutting the frame into bands, and refusing, are the caller's jobs. */
#ifndef STEREO_CORE_BACKEND_H
#define STEREO_CORE_BACKEND_H

#include <stdbool.h>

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
    /* Host memory that lives until destroy, or NULL. Not set if plain memory serves as well. */
    void *(*host_buffer)(backend *self, size_t bytes);
    /* Behind backend_load_history and backend_save_history, unless `history` is set. */
    stereo_status (*load_history)(backend *self, const uint8_t *from, stereo_error *error);
    stereo_status (*save_history)(backend *self, int first_row, uint8_t *to, stereo_error *error);
    /* Waits for frames in flight first. */
    void (*destroy)(backend *self);
    stereo_matcher_info info;
    struct history *history;  /* if it keeps that in host memory */
    struct thread_pool *pool; /* its threads, if it has any, for the stages around it */
    bool host_takes_part;     /* in each frame: it cuts it into bands, rectifies or shrinks it */
};

/* Matches one frame on an idle back end. */
static inline stereo_status backend_match(backend *self, const stereo_frame *frame,
                                          stereo_error *error) {
    const stereo_status status = self->submit(self, 0, frame, error);
    return status || !self->wait ? status : self->wait(self, 0, error);
}

/* These two are for an idle back end whose plan has a history (core/history.h). The first replaces
 * it, or empties it if `from` is NULL. The second copies the rows from `first_row` on to their
 * places in `to`. */
stereo_status backend_load_history(backend *self, const uint8_t *from, stereo_error *error);
stereo_status backend_save_history(backend *self, int first_row, uint8_t *to, stereo_error *error);

/* As a measure: more than the device has, whatever memory_limit is. */
#define BEYOND_DEVICE UINT64_MAX

typedef struct backend_maker {
    uint64_t (*measure)(void *user, const stereo_config *config, const stereo_params *params);
    stereo_status (*create)(void *user, const stereo_config *config, const stereo_params *params,
                            backend **created, stereo_error *error);
    void *user;
    bool whole_frames; /* bands would not do */
} backend_maker;

static inline size_t output_sample_bytes(stereo_output output) {
    return output == STEREO_OUTPUT_FLOAT ? sizeof(float) : sizeof(int16_t);
}

#endif
