/* Progress reports and cancelling, with split launches and with bands. */
#include <stdlib.h>

#include "faults/emulation.h"

typedef struct watcher {
    double latest, cancel_from;
    int reports;
} watcher;

static int watch(void *user, double done) {
    watcher *self = user;
    assert_true(done >= self->latest && done <= 1);
    self->latest = done;
    self->reports++;
    return done >= self->cancel_from;
}

/* A matcher stays usable after a cancelled frame. */
static void check_progress(stereo_backend backend, uint64_t memory_limit) {
    const stereo_params params = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
    const test_pair pair = usual_pair(160, 600);
    int16_t *expected = reference_map(&params, pair);
    watcher seen = {.cancel_from = 0.4};
    stereo_config config = emulated_config(backend, pair);
    config.memory_limit = memory_limit;
    config.progress = watch;
    config.user = &seen;
    stereo_matcher *matcher = create_matcher(config, &params, pair);
    const stereo_frame frame = pinned_frame(matcher, pair);

    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_ERROR_CANCELLED);
    assert_true(seen.latest < 0.99);
    seen = (watcher){.cancel_from = 2};
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);
    assert_true(seen.reports > 4 && seen.latest > 0.7);
    expect_same_map(frame.disparity, expected, &params, pair);
    assert_string_equal(last_notice.message, "");
    stereo_matcher_destroy(matcher);
    free(expected);
    free_pair(pair);
}

static void on_a_gpu(void **state) {
    (void)state;
    layer.model = layer_model("beignet");
    layer.model.units[0] = 1;
    check_progress(STEREO_BACKEND_AUTO, 0);
    check_progress(STEREO_BACKEND_AUTO, 300000);
}

static void in_the_reference(void **state) {
    (void)state;
    check_progress(STEREO_BACKEND_REFERENCE, 0);
    check_progress(STEREO_BACKEND_REFERENCE, 300000);
}

int main(void) {
    const struct CMUnitTest tests[] = {EMULATED_TEST(on_a_gpu), EMULATED_TEST(in_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
