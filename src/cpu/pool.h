/* A pool of threads that share out numbered tasks. The calling thread works too. */
#ifndef STEREO_CPU_POOL_H
#define STEREO_CPU_POOL_H

enum {
    CACHE_LINE = 64
};

typedef struct thread_pool thread_pool;

/* `worker` is below the pool's size and names the thread, for scratch memory. The caller is 0. */
typedef void pool_task(void *context, int index, int worker);

/* From `begin` up to, but without, `end`. */
typedef struct span {
    int begin, end;
} span;

typedef void pool_slice_task(void *context, span rows, int worker);

/* `threads` if it is positive, else the cores that the process may use. */
int threads_or_cores(int threads);

/* NULL without memory. If the system refuses a thread, the pool works with fewer. */
thread_pool *pool_create(int threads);

/* A child of fork has none of the threads. This gives it its own; otherwise it does nothing. */
void pool_revive(thread_pool *self);

/* NULL is ignored. */
void pool_destroy(thread_pool *self);

/* Starts tasks 0 to count - 1 in that order, and returns when all are done. */
void pool_run(thread_pool *self, int count, pool_task *task, void *context);

/* The same, but each thread goes through a stretch of the tasks, and then takes over half of what
 * another has left. Its tasks mostly follow each other, and cover the same rows job after job, so
 * it finds their data in its own cache. */
void pool_run_dealt(thread_pool *self, int count, pool_task *task, void *context);

/* Cuts the rows into slices, a few for each thread, and runs the task on each. */
void pool_run_slices(thread_pool *self, int height, pool_slice_task *task, void *context);

#endif
