/* The thread pool runs every task once, however the threads divide them. */
#include <sched.h>
#include <stdatomic.h>

#include "core/integer.h"
#include "cpu/pool.h"
#include "support/compare.h"

enum {
    MAX_TASKS = 300
};

typedef struct tally {
    atomic_int runs[MAX_TASKS], finished;
    int count;
} tally;

static void count_run(void *context, int index, int worker) {
    tally *seen = context;
    if ((index + worker) % 16 == 0)
        sched_yield();
    seen->runs[index]++;
}

static void each_task_runs_once(void **state) {
    (void)state;
    static const int thread_counts[] = {1, 2, 7, 16};
    rng random = rng_for(1);
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        thread_pool *pool = pool_create(thread_counts[i]);
        for (int job = 0; job < test_rounds(30); job++) {
            tally seen = {.count = job < 4 ? job : rng_between(&random, 1, MAX_TASKS)};
            (job % 3 ? pool_run_dealt : pool_run)(pool, seen.count, count_run, &seen);
            for (int task = 0; task < MAX_TASKS; task++)
                assert_int_equal(seen.runs[task], task < seen.count);
        }
        pool_destroy(pool);
    }
}

static void mark(void *runs, int index, int worker) {
    (void)worker;
    ((uint8_t *)runs)[index]++;
}

/* Beyond 15 bits, tasks are dealt several at a time. */
static void each_of_very_many_tasks_runs_once(void **state) {
    (void)state;
    static const int counts[] = {INT16_MAX - 1, INT16_MAX, 100003};
    thread_pool *pool = pool_create(7);
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        uint8_t runs[100010] = {0};
        (i % 2 ? pool_run_dealt : pool_run)(pool, counts[i / 2], mark, runs);
        for (int task = 0; task < (int)sizeof runs; task++)
            assert_int_equal(runs[task], task < counts[i / 2]);
    }
    pool_destroy(pool);
}

static void wait_in_the_first(void *context, int index, int worker) {
    (void)worker;
    tally *seen = context;
    while (index == 0 && seen->finished < seen->count - 1)
        sched_yield();
    seen->finished++;
}

/* This would never end if the tasks behind the first had to wait for it. */
static void others_take_over_from_a_thread_that_is_held_up(void **state) {
    (void)state;
    thread_pool *pool = pool_create(3);
    tally seen = {.count = MAX_TASKS};
    pool_run_dealt(pool, seen.count, wait_in_the_first, &seen);
    assert_int_equal(seen.finished, MAX_TASKS);
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once),
        cmocka_unit_test(each_of_very_many_tasks_runs_once),
        cmocka_unit_test(others_take_over_from_a_thread_that_is_held_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
