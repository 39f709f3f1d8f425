#include "cli/commands/work_queue.h"

#include <pthread.h>

#include "cpu/pool.h"

typedef struct crew {
    const work_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t concluded_more;
    int started, concluded;
    bool finished[WORK_WINDOW], stopped;
} crew;

static void conclude_in_order(crew *self) {
    while (self->finished[self->concluded % WORK_WINDOW]) {
        self->finished[self->concluded % WORK_WINDOW] = false;
        self->stopped |= !self->plan->conclude(self->plan->user, self->concluded++);
    }
    pthread_cond_broadcast(&self->concluded_more);
}

static void work(void *argument, int index, int worker) {
    (void)index, (void)worker;
    crew *self = argument;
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
}

int work_through(const work_plan *plan) {
    crew self = {.plan = plan,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .concluded_more = PTHREAD_COND_INITIALIZER,
                 .started = plan->first,
                 .concluded = plan->first};
    int count = threads_or_cores(plan->threads);
    thread_pool *threads = pool_create(count);
    if (threads)
        pool_run(threads, count, work, &self);
    pool_destroy(threads);
    return self.started;
}
