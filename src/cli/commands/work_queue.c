#include "commands/work_queue.h"

#include <pthread.h>

#include <stereo/stereo.h>

typedef struct work_queue {
    const work_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t concluded_more;
    int started, concluded;
    bool finished[WORK_WINDOW], stopped;
} work_queue;

static void conclude_in_order(work_queue *self) {
    while (self->finished[self->concluded % WORK_WINDOW]) {
        self->finished[self->concluded % WORK_WINDOW] = false;
        self->stopped |= !self->plan->conclude(self->plan->user, self->concluded++);
    }
    pthread_cond_broadcast(&self->concluded_more);
}

static void *work(void *argument) {
    work_queue *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->stopped && self->started < self->plan->end) {
        if (self->started - self->concluded == WORK_WINDOW) {
            pthread_cond_wait(&self->concluded_more, &self->lock);
            continue;
        }
        int task = self->started++;
        pthread_mutex_unlock(&self->lock);
        self->plan->work(self->plan->user, task);
        pthread_mutex_lock(&self->lock);
        self->finished[task % WORK_WINDOW] = true;
        conclude_in_order(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

int work_through(const work_plan *plan) {
    work_queue self = {.plan = plan,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .concluded_more = PTHREAD_COND_INITIALIZER,
                       .started = plan->first,
                       .concluded = plan->first};
    const int threads = plan->threads ? plan->threads : stereo_default_threads();
    /* The caller is one of the threads, so the work is done even if no other can start. */
    pthread_t others[WORK_WINDOW];
    int count = 0;
    while (count + 1 < threads && count + 1 < WORK_WINDOW &&
           pthread_create(&others[count], NULL, work, &self) == 0)
        count++;
    work(&self);
    while (count)
        pthread_join(others[--count], NULL);
    return self.started;
}
