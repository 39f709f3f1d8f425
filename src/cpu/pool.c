#include "cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stereo/stereo.h>

#include "core/clock.h"
#include "core/integer.h"

enum {
    PAUSES_PER_YIELD = 256,
    SLICES_PER_THREAD = 3, /* so that a slow core holds nobody up for long */
    MIN_SLICE_ROWS = 4,
    /* So that a span fits in 32 bits: wider atomics need a library on ARMv6 and others. */
    MAX_LOTS = INT16_MAX,
    JOB_IS_OPEN = 1 << 30
};

/* Waking a thread takes up to 0.2 ms in a virtual machine, far longer than the gap between jobs. */
static const double SPIN_MS = 0.25;

typedef struct member {
    _Alignas(CACHE_LINE)
        atomic_uint lots; /* a span of a dealt job, which it takes from the front */
    thread_pool *pool;
    pthread_t thread;
} member;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    int threads;
    pid_t process; /* that the threads belong to */

    _Alignas(CACHE_LINE) atomic_uint jobs; /* started so far */
    atomic_bool closing;
    /* The job, which a helper may read only while it is counted in `helping`. */
    pool_task *task;
    void *context;
    int count;
    int lot_size; /* the tasks that are dealt as one; 0 if they start in order */

    _Alignas(CACHE_LINE) atomic_int next_task; /* of a job that starts in order */
    _Alignas(CACHE_LINE) atomic_uint helping;  /* plus JOB_IS_OPEN while more may join */
    member members[];                          /* the first is the caller */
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

/* Waits until the counter equals the value, or no longer does. Spins at first, but gives way to any
 * thread that needs the core. */
static void await(thread_pool *self, const atomic_uint *counter, unsigned value, bool equal,
                  pthread_cond_t *change) {
    for (const double start = now_ms(); now_ms() - start < SPIN_MS; sched_yield())
        for (int i = 0; i < PAUSES_PER_YIELD; i++, relax())
            if ((*counter == value) == equal)
                return;
    pthread_mutex_lock(&self->lock);
    while ((*counter == value) != equal)
        pthread_cond_wait(change, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

static void announce(thread_pool *self, pthread_cond_t *change) {
    pthread_mutex_lock(&self->lock);
    pthread_mutex_unlock(&self->lock); /* whoever saw the old state is asleep by now */
    pthread_cond_broadcast(change);
}

static unsigned pack(int begin, int end) {
    return (unsigned)end << 16 | (unsigned)begin;
}

static span unpack(unsigned lots) {
    return (span){(int)(lots & UINT16_MAX), (int)(lots >> 16)};
}

/* Moves the latter half of the longest span to the thief's. False when all are empty. */
static bool steal(thread_pool *self, member *thief) {
    for (;;) {
        member *victim = NULL;
        span longest = {0};
        for (member *other = self->members; other < self->members + self->threads; other++) {
            const span left = unpack(other->lots);
            if (left.end - left.begin > longest.end - longest.begin) {
                longest = left;
                victim = other;
            }
        }
        if (!victim)
            return false;
        const int middle = longest.begin + (longest.end - longest.begin) / 2;
        unsigned seen = pack(longest.begin, longest.end);
        if (atomic_compare_exchange_strong(&victim->lots, &seen, pack(longest.begin, middle))) {
            thief->lots = pack(middle, longest.end);
            return true;
        }
    }
}

static void run_lot(const thread_pool *self, int lot, int worker) {
    const int first = lot * self->lot_size;
    for (int i = 0; i < min_int(self->lot_size, self->count - first); i++)
        self->task(self->context, first + i, worker);
}

static void work_on_lots(thread_pool *self, int worker) {
    member *me = &self->members[worker];
    for (;;) {
        const span left = unpack(me->lots++);
        if (left.begin < left.end)
            run_lot(self, left.begin, worker);
        else if (!steal(self, me))
            return;
    }
}

static void work(thread_pool *self, int worker) {
    if (self->lot_size)
        work_on_lots(self, worker);
    else
        for (int index; (index = self->next_task++) < self->count;)
            self->task(self->context, index, worker);
}

static void *serve(void *argument) {
    const member *me = argument;
    thread_pool *self = me->pool;
    for (unsigned seen = 0;;) {
        await(self, &self->jobs, seen, false, &self->started);
        seen = self->jobs;
        if (self->closing)
            return NULL;
        if (self->helping++ & JOB_IS_OPEN)
            work(self, (int)(me - self->members));
        if (--self->helping == 0)
            announce(self, &self->finished);
    }
}

static void start_threads(thread_pool *self, int threads) {
    self->process = getpid();
    self->jobs = self->helping = 0;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->started, NULL);
    pthread_cond_init(&self->finished, NULL);
    for (self->threads = 1; self->threads < threads; self->threads++) {
        member *next = &self->members[self->threads];
        next->pool = self;
        if (pthread_create(&next->thread, NULL, serve, next))
            break;
    }
}

thread_pool *pool_create(int threads) {
    const size_t bytes = sizeof(thread_pool) + threads * sizeof(member);
    thread_pool *self = aligned_alloc(CACHE_LINE, bytes);
    if (self)
        start_threads(memset(self, 0, bytes), threads);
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
    self->jobs++;
    announce(self, &self->started);
    for (int worker = 1; worker < self->threads; worker++)
        pthread_join(self->members[worker].thread, NULL);
    pthread_cond_destroy(&self->finished);
    pthread_cond_destroy(&self->started);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static void run_job(thread_pool *self, int count, int lot_size, pool_task *task, void *context) {
    self->task = task;
    self->context = context;
    self->count = count;
    self->lot_size = lot_size;
    self->helping += JOB_IS_OPEN;
    if (count > 1) {
        self->jobs++;
        announce(self, &self->started);
    }
    work(self, 0);
    if (atomic_fetch_sub(&self->helping, JOB_IS_OPEN) != JOB_IS_OPEN)
        await(self, &self->helping, 0, true, &self->finished);
}

void pool_run(thread_pool *self, int count, pool_task *task, void *context) {
    self->next_task = 0;
    run_job(self, count, 0, task, context);
}

void pool_run_dealt(thread_pool *self, int count, pool_task *task, void *context) {
    const int lot_size = count / MAX_LOTS + 1, lots = divide_up(count, lot_size);
    for (int i = 0, begin = 0, end; i < self->threads; i++, begin = end) {
        end = divide_up(lots * (i + 1), self->threads);
        atomic_store_explicit(&self->members[i].lots, pack(begin, end), memory_order_relaxed);
    }
    run_job(self, count, lot_size, task, context);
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

void pool_run_slices(thread_pool *self, int height, pool_slice_task *task, void *context) {
    const int rows = divide_up(height, SLICES_PER_THREAD * self->threads);
    sliced_job job = {task, context, height, max_int(rows, MIN_SLICE_ROWS)};
    pool_run_dealt(self, divide_up(height, job.rows), run_slice, &job);
}
