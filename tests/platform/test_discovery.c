/* Threads may make their first matchers together. A driver starts only once in a process, so each
 * round is a process of its own. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/compare.h"

enum {
    THREADS = 4,
    ROUNDS = 12
};

static pthread_barrier_t start;

static void *make_first_matcher(void *succeeded) {
    const stereo_config config = {.size = sizeof config, .width = 16, .height = 16, .threads = 1};
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    stereo_matcher *matcher = NULL;
    int devices = 0;
    pthread_barrier_wait(&start);
    *(int *)succeeded = stereo_matcher_create(&config, &params, &matcher, NULL) == STEREO_OK &&
                        stereo_device_count(&devices, NULL) == STEREO_OK;
    stereo_matcher_destroy(matcher);
    return NULL;
}

static int failed_threads(void) {
    pthread_t threads[THREADS];
    int succeeded[THREADS] = {0}, failed = 0;
    signal(SIGSEGV, SIG_DFL); /* cmocka's handler would carry on with the tests in this process */
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, make_first_matcher, &succeeded[i]))
            return THREADS;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        failed += !succeeded[i];
    }
    return failed;
}

static void first_matchers_on_several_threads(void **state) {
    (void)state;
    for (int round = 0; round < test_rounds(ROUNDS); round++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(failed_threads());
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_matchers_on_several_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
