/* Tuning on first use. Which candidate is fastest is not tested. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <stereo/processor.h>

#include "api/tuning.h"
#include "faults/emulation.h"

#define FOLDER STEREO_TEST_CACHE "/autotune"

static device_list devices;
static char notices[4096];

static void collect(void *user, const char *message) {
    (void)user;
    strncat(notices, message, sizeof notices - strlen(notices) - 1);
}

static void start_untuned(void) {
    layer.model = layer_model("g610");
    assert_int_equal(device_list_all(&devices, NULL), STEREO_OK);
    char path[4096];
    snprintf(path, sizeof path, FOLDER "/tuning-%016llx",
             (unsigned long long)tuning_entry(FOLDER, STEREO_METHOD_SAD, &devices).key);
    unlink(path);
}

static bool read_saved(preference *saved) {
    return tuning_read(FOLDER, STEREO_METHOD_SAD, &devices, saved);
}

/* Processes one pair, expects the reference's map, and returns the back end that made it. */
static stereo_backend process(stereo_config config, int tune) {
    const stereo_params params = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW);
    config.size = sizeof config;
    config.notice = collect;
    notices[0] = 0;
    const stereo_processor_options options = {
        .size = sizeof options, .config = &config, .verify = 1, .tune = tune};
    const test_pair views = usual_pair(40, 20);
    const stereo_image left = {sizeof left, views.width, views.height, .pixels = views.left,
                               .stride = views.left_stride};
    const stereo_image right = {sizeof right, views.width, views.height, .pixels = views.right,
                                .stride = views.right_stride};
    const stereo_pair pair = {.size = sizeof pair, .left = &left, .right = &right};
    stereo_processor *processor;
    const stereo_result *result;
    stereo_error error;
    EXPECT_OK(stereo_processor_create(&params, &options, &processor, &error), error);
    EXPECT_OK(stereo_process(processor, &pair, &result, &error), error);
    assert_int_equal(result->difference->pixels, 0);
    const stereo_backend used = result->matcher->backend;
    stereo_processor_destroy(processor);
    free_pair(views);
    return used;
}

static const stereo_config CACHED = {.cache_dir = FOLDER};

static void the_winner_is_saved_and_used(void **state) {
    (void)state;
    start_untuned();
    const stereo_backend used = process(CACHED, 1);
    expect_words(notices, "timing Mali-G610");
    assert_null(strstr(notices, "differs"));
    preference saved;
    assert_true(read_saved(&saved));
    assert_int_equal(used,
                     saved.device == PREFERS_CPU ? STEREO_BACKEND_CPU : STEREO_BACKEND_OPENCL);
    assert_int_equal(process(CACHED, 1), used);
    assert_string_equal(notices, "");
}

static void wrong_output_never_wins(void **state) {
    (void)state;
    start_untuned();
    layer.model.working_bytes = 400000; /* the self-test passes, and the trial is quick */
    assert_int_equal(process(CACHED, 1), STEREO_BACKEND_CPU);
    expect_words(notices, "tuning leaves out vector");
}

static void expect_no_tuning(stereo_config config) {
    assert_int_equal(process(config, 1), STEREO_BACKEND_OPENCL);
    assert_string_equal(notices, "");
}

static void nothing_is_timed_without_a_reason(void **state) {
    (void)state;
    start_untuned();
    expect_no_tuning((stereo_config){.cache_dir = FOLDER, .backend = STEREO_BACKEND_OPENCL});
    expect_no_tuning((stereo_config){.cache_dir = FOLDER, .device = "0"});
    expect_no_tuning((stereo_config){.cache_dir = FOLDER, .variant = "vector"});
    expect_no_tuning((stereo_config){.cache_dir = "/dev/null/cache"});
    expect_no_tuning((stereo_config){.cache_dir = NULL});
    assert_int_equal(process(CACHED, 0), STEREO_BACKEND_OPENCL);
    layer.model.discrete = true;
    expect_no_tuning(CACHED);
    preference saved;
    assert_false(read_saved(&saved));
}

static void a_new_variant_gets_its_turn(void **state) {
    (void)state;
    start_untuned();
    const preference old = {.device = PREFERS_CPU, .known_variants = "portable"};
    assert_true(cache_write(tuning_entry(FOLDER, STEREO_METHOD_SAD, &devices), &old, sizeof old));
    assert_int_equal(process(CACHED, 0), STEREO_BACKEND_CPU);
    expect_words(notices, "older than the kernel variant");
    process(CACHED, 1);
    expect_words(notices, "auto now takes");
    process(CACHED, 1);
    assert_string_equal(notices, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMULATED_TEST(the_winner_is_saved_and_used),
        EMULATED_TEST(wrong_output_never_wins),
        EMULATED_TEST(nothing_is_timed_without_a_reason),
        EMULATED_TEST(a_new_variant_gets_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
