#include "commands/newest_frame.h"

#include <pthread.h>

/* The three slots change roles under the lock. */
typedef struct triple_buffer {
    const frame_handlers *handlers;
    pthread_mutex_t lock;
    pthread_cond_t arrived;
    int reading, newest, in_use;
    bool is_fresh, input_over;
} triple_buffer;

static void exchange(int *first, int *second) {
    const int old = *first;
    *first = *second;
    *second = old;
}

/* Only `read` is a cancellation point. */
static void *read_frames(void *argument) {
    triple_buffer *self = argument;
    for (bool more = true; more;) {
        more = self->handlers->read(self->handlers->user, self->reading);
        pthread_mutex_lock(&self->lock);
        if (more)
            exchange(&self->reading, &self->newest);
        self->is_fresh |= more;
        self->input_over = !more;
        pthread_cond_signal(&self->arrived);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

/* Waits for a frame that has not been used. Returns false if there will be none. */
static bool take_newest(triple_buffer *self) {
    pthread_mutex_lock(&self->lock);
    while (!self->is_fresh && !self->input_over)
        pthread_cond_wait(&self->arrived, &self->lock);
    const bool taken = self->is_fresh;
    exchange(&self->in_use, &self->newest);
    self->is_fresh = false;
    pthread_mutex_unlock(&self->lock);
    return taken;
}

exit_status use_newest_frames(const frame_handlers *handlers) {
    triple_buffer self = {.handlers = handlers,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .arrived = PTHREAD_COND_INITIALIZER,
                          .newest = 1,
                          .in_use = 2};
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_frames, &self) != 0)
        return STOP(EXIT_FAILED, "cannot start a thread; raise the limit (ulimit -u)");
    for (bool more = true; more;)
        more = take_newest(&self) && handlers->use(handlers->user, self.in_use);
    pthread_cancel(reader); /* it may be waiting for a camera */
    pthread_join(reader, NULL);
    return EXIT_DONE;
}
