#include "cpu/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include <stereo/stereo.h>

#include "core/integer.h"

enum {
    /* Stages follow each other within microseconds, and waking a sleeper takes tens of them. */
    SPINS_BEFORE_SLEEP = 2000,
    SLICES_PER_THREAD = 3, /* so that a slow core holds nobody up for long */
    MIN_SLICE_ROWS = 4
};

typedef struct helper {
    thread_pool *pool;
    pthread_t thread;
} helper;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    /* The job. Only a thread that holds one of its tasks may read it. */
    pool_task *task;
    void *context;
    int count;
    atomic_int unclaimed, unfinished;
    atomic_bool closing;
    int threads;
    pid_t process;    /* that the threads belong to */
    helper helpers[]; /* by worker; the first is unused */
};

int threads_or_cores(int threads) {
    return threads > 0 ? threads : stereo_default_threads();
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static bool has_work(const thread_pool *self) {
    return self->unclaimed > 0 || self->closing;
}

static bool is_finished(const thread_pool *self) {
    return self->unfinished == 0;
}

static void await(thread_pool *self, bool (*holds)(const thread_pool *), pthread_cond_t *change) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++, relax())
        if (holds(self))
            return;
    pthread_mutex_lock(&self->lock);
    while (!holds(self))
        pthread_cond_wait(change, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

static void announce(thread_pool *self, pthread_cond_t *change) {
    pthread_mutex_lock(&self->lock);
    pthread_mutex_unlock(&self->lock); /* whoever saw the old state is asleep by now */
    pthread_cond_broadcast(change);
}

static void work(thread_pool *self, int worker) {
    for (int left = self->unclaimed; left > 0; left = self->unclaimed) {
        if (!atomic_compare_exchange_weak(&self->unclaimed, &left, left - 1))
            continue;
        self->task(self->context, self->count - left, worker);
        if (--self->unfinished == 0)
            announce(self, &self->finished);
    }
}

static void *serve(void *argument) {
    const helper *me = argument;
    thread_pool *self = me->pool;
    while (!self->closing) {
        work(self, (int)(me - self->helpers));
        await(self, has_work, &self->started);
    }
    return NULL;
}

static void start_threads(thread_pool *self, int threads) {
    self->process = getpid();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->started, NULL);
    pthread_cond_init(&self->finished, NULL);
    for (self->threads = 1; self->threads < threads; self->threads++) {
        helper *next = &self->helpers[self->threads];
        next->pool = self;
        if (pthread_create(&next->thread, NULL, serve, next))
            break;
    }
}

thread_pool *pool_create(int threads) {
    thread_pool *self = calloc(1, sizeof *self + threads * sizeof(helper));
    if (self)
        start_threads(self, threads);
    return self;
}

void pool_revive(thread_pool *self) {
    if (self->process != getpid())
        start_threads(self, self->threads);
}

void pool_destroy(thread_pool *self) {
    if (!self || self->process != getpid()) {
        free(self);
        return;
    }
    self->closing = true;
    announce(self, &self->started);
    for (int worker = 1; worker < self->threads; worker++)
        pthread_join(self->helpers[worker].thread, NULL);
    pthread_cond_destroy(&self->finished);
    pthread_cond_destroy(&self->started);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void pool_run(thread_pool *self, int count, pool_task *task, void *context) {
    self->task = task;
    self->context = context;
    self->count = count;
    self->unfinished = count;
    self->unclaimed = count;
    if (count > 1)
        announce(self, &self->started);
    work(self, 0);
    await(self, is_finished, &self->finished);
}

typedef struct sliced_job {
    pool_slice_task *task;
    void *context;
    int height, rows;
} sliced_job;

static void run_slice(void *context, int index, int worker) {
    const sliced_job *job = context;
    const int top = index * job->rows;
    job->task(job->context, (span){top, min_int(top + job->rows, job->height)}, worker);
}

int pool_slice_rows(const thread_pool *self, int height) {
    return max_int(divide_up(height, SLICES_PER_THREAD * self->threads), MIN_SLICE_ROWS);
}

void pool_run_slices(thread_pool *self, int height, pool_slice_task *task, void *context) {
    sliced_job job = {task, context, height, pool_slice_rows(self, height)};
    pool_run(self, divide_up(height, job.rows), run_slice, &job);
}
