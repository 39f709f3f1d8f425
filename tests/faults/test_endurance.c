/* 50,000 frames through one matcher leave resident memory and the live objects as they were. Runs
 * on the default device, with or without the layer, which alone can count objects. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "faults/emulation.h"

enum {
    WIDTH = 24,
    HEIGHT = 4,
    DEPTH = 3,
    WARM_UP_FRAMES = 2000,
    FRAMES = 50000,
    MAX_GROWTH_KIB = 512 /* a leak of 11 bytes a frame is more */
};

static long resident_kib(void) {
    char line[128] = "", *second = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        abort();
    fclose(file);
    strtol(line, &second, 10);
    return strtol(second, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static void stream(stereo_matcher *matcher, const stereo_frame *frames, const int16_t *expected,
                   int count) {
    const size_t map_bytes = sizeof *expected * WIDTH * HEIGHT;
    stereo_error error;
    for (int i = 0; i < count + DEPTH; i++) {
        const stereo_frame *frame = &frames[i % DEPTH];
        if (i >= DEPTH) {
            EXPECT_OK(stereo_wait(matcher, &error), error);
            assert_memory_equal(frame->disparity, expected, map_bytes);
            memset(frame->disparity, 0x5a, map_bytes);
        }
        if (i < count)
            EXPECT_OK(stereo_submit(matcher, frame, &error), error);
        assert_in_range(layer.live_events, 0, DEPTH);
    }
}

static void nothing_grows(void **state) {
    (void)state;
    const stereo_params params = usual_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW);
    const test_pair pair = usual_pair(WIDTH, HEIGHT);
    int16_t *expected = reference_map(&params, pair), plain[WIDTH * HEIGHT];
    stereo_config config = emulated_config(STEREO_BACKEND_OPENCL, pair);
    config.queue_depth = DEPTH;
    stereo_matcher *matcher = create_matcher(config, &params, pair);
    const stereo_frame frames[DEPTH] = {pinned_frame(matcher, pair), pinned_frame(matcher, pair),
                                        frame_of(pair, plain)};
    stream(matcher, frames, expected, WARM_UP_FRAMES);
    const long before = resident_kib();
    const int objects = layer.live_objects;
    stream(matcher, frames, expected, FRAMES);
    const long after = resident_kib();

    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    print_message("%s, %d frames: resident KiB %ld, then %ld\n", info.device, FRAMES, before,
                  after);
    if (layer.loaded)
        print_message("live objects %d, then %d\n", objects, layer.live_objects);
    assert_true(after - before <= MAX_GROWTH_KIB);
    assert_int_equal(layer.live_objects, objects);
    stereo_matcher_destroy(matcher);
    free(expected);
    free_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(nothing_grows, expect_no_objects)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
