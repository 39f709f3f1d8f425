#include "commands/frame_ring.h"

#include <pthread.h>

/* Frame n is in slot n % RING_SLOTS. A thread holds the lock except while it works or waits. */
typedef struct ring_state {
    const frame_ring *ring;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    int64_t read, submitted, matched, written; /* the frames that have passed each point */
    const stereo_result *results[RING_SLOTS];  /* of the frames matched and not yet written */
    bool reading_over, matching_over, writing_over;
} ring_state;

static int slot_of(int64_t frame) {
    return (int)(frame % RING_SLOTS);
}

/* Takes the lock again after work on a frame, and counts the frame if it passed. */
static bool advance(ring_state *self, int64_t *counter, bool passed) {
    pthread_mutex_lock(&self->lock);
    *counter += passed;
    pthread_cond_broadcast(&self->moved);
    return passed;
}

static void finish_stage(ring_state *self, bool *over) {
    *over = true;
    pthread_cond_broadcast(&self->moved);
    pthread_mutex_unlock(&self->lock);
}

static void *read_frames(void *argument) {
    ring_state *self = argument;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_mutex_lock(&self->lock);
    for (bool more = true; more && !self->matching_over;) {
        if (self->read - self->written == RING_SLOTS) {
            pthread_cond_wait(&self->moved, &self->lock);
            continue;
        }
        pthread_mutex_unlock(&self->lock);
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
        more = self->ring->read(self->ring->user, slot_of(self->read));
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
        advance(self, &self->read, more);
    }
    finish_stage(self, &self->reading_over);
    return NULL;
}

static void *write_frames(void *argument) {
    ring_state *self = argument;
    pthread_mutex_lock(&self->lock);
    for (bool more = true; more && (self->written < self->matched || !self->matching_over);) {
        if (self->written == self->matched) {
            pthread_cond_wait(&self->moved, &self->lock);
            continue;
        }
        pthread_mutex_unlock(&self->lock);
        const stereo_result *result = self->results[slot_of(self->written)];
        more = self->ring->write(self->ring->user, slot_of(self->written), result);
        stereo_result_release(result);
        advance(self, &self->written, more);
    }
    finish_stage(self, &self->writing_over);
    return NULL;
}

/* Submits what has arrived, and otherwise collects a result at once. */
static exit_status match_frames(ring_state *self) {
    const frame_ring *ring = self->ring;
    stereo_error error;
    stereo_status status = STEREO_OK;
    pthread_mutex_lock(&self->lock);
    while (!status && !self->writing_over && (self->matched < self->read || !self->reading_over)) {
        if (self->submitted < self->read && self->submitted - self->matched < ring->queue_depth) {
            pthread_mutex_unlock(&self->lock);
            status = stereo_processor_submit(ring->processor,
                                             &ring->pairs[slot_of(self->submitted)], &error);
            advance(self, &self->submitted, !status);
        } else if (self->matched < self->submitted) {
            pthread_mutex_unlock(&self->lock);
            status = stereo_processor_wait(ring->processor, &self->results[slot_of(self->matched)],
                                           &error);
            advance(self, &self->matched, !status);
        } else {
            pthread_cond_wait(&self->moved, &self->lock);
        }
    }
    finish_stage(self, &self->matching_over);
    return exit_for(status, &error);
}

exit_status frame_ring_run(const frame_ring *ring) {
    ring_state self = {
        .ring = ring, .lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER};
    pthread_t reader, writer;
    bool has_reader = pthread_create(&reader, NULL, read_frames, &self) == 0;
    bool has_writer = has_reader && pthread_create(&writer, NULL, write_frames, &self) == 0;
    if (!has_writer) {
        pthread_mutex_lock(&self.lock);
        finish_stage(&self, &self.writing_over);
    }
    exit_status status = match_frames(&self);
    if (has_reader) {
        pthread_cancel(reader); /* it may be waiting for a camera */
        pthread_join(reader, NULL);
    }
    if (!has_writer)
        return STOP(EXIT_FAILED, "cannot start a thread; raise the limit (ulimit -u)");
    pthread_join(writer, NULL);
    return status;
}
