/* Matchers in a child of fork, as Python's data loaders make them. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stereo/timing.h>

#include "support/compare.h"

enum {
    WIDTH = 80,
    HEIGHT = 40,
    HANG_SECONDS = 60
};

typedef struct job {
    stereo_params params;
    test_pair pair;
    stereo_matcher *matcher;
    int16_t expected[WIDTH * HEIGHT], found[WIDTH * HEIGHT];
} job;

static stereo_status match(job *self, stereo_error *error) {
    const test_pair pair = self->pair;
    const stereo_frame frame = {sizeof frame,     pair.left,         pair.right,
                                pair.left_stride, pair.right_stride, .disparity = self->found};
    memset(self->found, 0, sizeof self->found);
    return stereo_match(self->matcher, &frame, error);
}

static bool matches_as_before(job *self) {
    return !match(self, NULL) && memcmp(self->found, self->expected, sizeof self->found) == 0;
}

static bool does_nothing(job *self) {
    return self != NULL;
}

static bool is_refused_and_moves_to_the_cpu(job *self) {
    stereo_error error;
    if (match(self, &error) != STEREO_ERROR_DEVICE || !strstr(error.message, "fork"))
        return false;
    if (stereo_matcher_time(self->matcher, NULL, NULL, NULL, NULL) != STEREO_ERROR_DEVICE)
        return false;
    stereo_matcher_destroy(self->matcher);
    stereo_config config = {sizeof config, WIDTH, HEIGHT, .output = STEREO_OUTPUT_FIXED16,
                            .backend = STEREO_BACKEND_OPENCL};
    if (!stereo_matcher_create(&config, &self->params, &self->matcher, &error) ||
        !strstr(error.message, "fork"))
        return false;
    config.backend = STEREO_BACKEND_AUTO;
    return !stereo_matcher_create(&config, &self->params, &self->matcher, NULL) &&
           matches_as_before(self);
}

/* The child then destroys the matcher, which the parent can still use. */
static void expect_in_child(stereo_backend backend, bool (*holds)(job *)) {
    rng random = rng_for(1);
    job self = {.params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 64)};
    self.pair = make_pair(&random, WIDTH, HEIGHT, SCENERY_SURFACES, &self.params);
    const stereo_config config = {
        .backend = backend, .threads = 4, .output = STEREO_OUTPUT_FIXED16};
    self.matcher = create_matcher(config, &self.params, self.pair);
    assert_int_equal(match(&self, NULL), STEREO_OK);
    memcpy(self.expected, self.found, sizeof self.found);
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        const bool held = holds(&self);
        stereo_matcher_destroy(self.matcher);
        _exit(!held);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(matches_as_before(&self));
    stereo_matcher_destroy(self.matcher);
    free_pair(self.pair);
}

static void a_cpu_matcher_goes_on(void **state) {
    (void)state;
    expect_in_child(STEREO_BACKEND_CPU, does_nothing);
    expect_in_child(STEREO_BACKEND_CPU, matches_as_before);
}

static void opencl_is_refused_by_name(void **state) {
    (void)state;
    expect_in_child(STEREO_BACKEND_OPENCL, is_refused_and_moves_to_the_cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpu_matcher_goes_on),
        cmocka_unit_test(opencl_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
