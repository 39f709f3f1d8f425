/* Whatever fails, and whenever a matcher is destroyed, nothing is left behind or still running. */
#include <stdlib.h>
#include <string.h>

#include "faults/emulation.h"

enum {
    WIDTH = 50,
    HEIGHT = 12,
    DEPTH = 2,
    MAP_BYTES = WIDTH * HEIGHT * sizeof(int16_t)
};

typedef struct job {
    stereo_params params;
    stereo_config config;
    test_pair pair;
    int16_t *expected;
    bool pinned;
} job;

static job make_job(stereo_params params, bool pinned) {
    job self = {.params = params, .pair = usual_pair(WIDTH, HEIGHT), .pinned = pinned};
    self.config = emulated_config(STEREO_BACKEND_OPENCL, self.pair);
    self.config.queue_depth = DEPTH;
    self.config.cache_dir = STEREO_TEST_CACHE;
    self.expected = reference_map(&params, self.pair);
    layer.model = layer_model("g610");
    layer.model.discrete = !pinned;
    return self;
}

static void free_job(job self) {
    free(self.expected);
    free_pair(self.pair);
}

static bool is_clean(stereo_status status, const stereo_error *error) {
    if (status)
        expect_words(error->message, status == STEREO_ERROR_NO_DEVICE ? "no OpenCL" : "failed");
    return status == STEREO_OK;
}

/* Two frames, both in flight. Returns how many came out, all of them right. */
static int run_job(const job *self) {
    stereo_error error;
    stereo_matcher *matcher = NULL;
    if (!is_clean(stereo_matcher_create(&self->config, &self->params, &matcher, &error), &error))
        return 0;
    int16_t maps[DEPTH][WIDTH * HEIGHT] = {{0}};
    stereo_frame frames[DEPTH];
    int submitted = 0, right = 0;
    for (int i = 0; i < DEPTH; i++) {
        stereo_frame *frame = &frames[submitted];
        *frame = self->pinned ? pinned_frame(matcher, self->pair) : frame_of(self->pair, maps[i]);
        submitted += is_clean(stereo_submit(matcher, frame, &error), &error);
    }
    for (int i = 0; i < submitted; i++)
        if (is_clean(stereo_wait(matcher, &error), &error)) {
            expect_same_map(frames[i].disparity, self->expected, &self->params, self->pair);
            right++;
        }
    stereo_matcher_destroy(matcher);
    return right;
}

static void fail_each_call(job self, bool permanently) {
    static const cl_int codes[] = {CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_INVALID_VALUE};
    run_job(&self); /* fills the cache */
    layer.calls = 0;
    assert_int_equal(run_job(&self), DEPTH);
    const long calls = layer.calls;
    int complete = 0;
    layer.keeps_failing = permanently;
    for (layer.failing_call = 1; layer.failing_call <= calls; layer.failing_call++) {
        layer.calls = 0;
        layer.failure = codes[layer.failing_call % 3];
        complete += run_job(&self) == DEPTH;
        expect_no_objects(NULL);
    }
    print_message("%ld calls failed in turn; %d runs still gave every map\n", calls, complete);
    assert_in_range(complete, permanently ? 0 : calls / 3, calls - 1);
    free_job(self);
}

static stereo_params sad(void) {
    return usual_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD);
}

static void each_call_fails_once(void **state) {
    (void)state;
    fail_each_call(make_job(sad(), false), false);
}

static void each_call_fails_once_in_sgm_strips(void **state) {
    (void)state;
    job self = make_job(usual_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD), false);
    self.config.memory_limit = 130000;
    layer.skips_arguments = true;
    fail_each_call(self, false);
}

static void each_call_fails_once_in_place(void **state) {
    (void)state;
    layer.skips_arguments = true;
    fail_each_call(make_job(usual_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW), true), false);
}

static void the_device_is_lost_at_each_call(void **state) {
    (void)state;
    fail_each_call(make_job(usual_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW), false), true);
}

/* The caller's memory is freed at once, so under ASan a late transfer would be seen. */
static void destroy_in_flight(job self, int failing_call) {
    stereo_matcher *matcher = create_matcher(self.config, &self.params, self.pair);
    void *maps = malloc((size_t)DEPTH * MAP_BYTES);
    const test_pair pair = usual_pair(WIDTH, HEIGHT);
    stereo_frame frame = self.pinned ? pinned_frame(matcher, pair) : frame_of(pair, maps);
    assert_int_equal(stereo_match(matcher, &frame, NULL), STEREO_OK);

    layer.transfer_delay_ms = 30;
    assert_int_equal(stereo_submit(matcher, &frame, NULL), STEREO_OK);
    frame.disparity = (char *)maps + MAP_BYTES;
    layer.failure = CL_OUT_OF_RESOURCES;
    layer.failing_call = failing_call ? layer.calls + failing_call : 0;
    assert_int_equal(stereo_submit(matcher, &frame, NULL) != STEREO_OK, failing_call != 0);
    assert_int_equal(layer.delayed_transfers == 0, failing_call != 0);
    stereo_matcher_destroy(matcher);
    assert_int_equal(layer.delayed_transfers, 0);
    layer.transfer_delay_ms = 0;
    free(maps);
    free_pair(pair);
    free_job(self);
}

static void destroying_waits_for_slow_transfers(void **state) {
    (void)state;
    destroy_in_flight(make_job(sad(), false), 0);
    destroy_in_flight(make_job(sad(), true), 0);
}

static void a_failed_submit_waits_for_its_uploads(void **state) {
    (void)state;
    destroy_in_flight(make_job(sad(), false), 8);
}

/* With an argument, runs the longer jobs instead. They are the `longer_lifetimes` test. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest brief[] = {
        EMULATED_TEST(destroying_waits_for_slow_transfers),
        EMULATED_TEST(a_failed_submit_waits_for_its_uploads),
        EMULATED_TEST(each_call_fails_once_in_place),
    };
    const struct CMUnitTest longer[] = {
        EMULATED_TEST(each_call_fails_once),
        EMULATED_TEST(each_call_fails_once_in_sgm_strips),
        EMULATED_TEST(the_device_is_lost_at_each_call),
    };
    if (argc > 1)
        return cmocka_run_group_tests(longer, NULL, NULL) != 0;
    return cmocka_run_group_tests(brief, NULL, NULL) != 0;
}
