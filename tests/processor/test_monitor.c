/* What a processor finds in each frame of a video, and what it does about it. */
#include <malloc.h>
#include <math.h>
#include <string.h>

#include "core/integer.h"
#include "processor/scenes.h"

enum {
    NEAR = 70,
    BOX_SIDE = 80,
    PATIENCE = 6 /* frames, for what the rows show */
};

static views wall, other;

static const stereo_result *see(stereo_processor *processor, const views *pixels) {
    test_input input;
    return process(processor, grey_pair(&input, pixels));
}

static stereo_processor *video_processor(const stereo_params *params, int verify) {
    const stereo_config config = {
        .size = sizeof config, .backend = STEREO_BACKEND_CPU, .output = STEREO_OUTPUT_FIXED16};
    const stereo_processor_options options = {
        .size = sizeof options, .config = &config, .video = 1, .verify = verify};
    stereo_processor *processor;
    assert_int_equal(stereo_processor_create(params, &options, &processor, NULL), STEREO_OK);
    return processor;
}

static void expect_state(const stereo_result *result, stereo_finding finding, int changed) {
    assert_string_equal(stereo_finding_name(result->finding), stereo_finding_name(finding));
    assert_int_equal(result->finding_changed, changed);
    assert_int_equal(result->warning_count, finding != STEREO_FINDING_NONE);
}

static void expect_within(int frames, stereo_processor *processor, const views *pixels,
                          stereo_finding finding) {
    const stereo_result *result = see(processor, pixels);
    while (result->finding != finding && --frames)
        result = see(processor, pixels);
    expect_state(result, finding, 1);
    expect_state(see(processor, pixels), finding, 0);
}

static stereo_coverage coverage_of(const stereo_result *result) {
    stereo_coverage coverage = {.size = sizeof coverage};
    stereo_result_coverage(result, &coverage);
    return coverage;
}

/* Sensor noise on light that falls off across the view. */
static void cover(views *pixels, int camera, rng *random) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels->at[camera][y][x] = (uint8_t)(x / 8 + y / 8 + rng_between(random, 0, 20));
}

static void render_box(views *out, int disparity, int left, int top) {
    render_wall(out, DISPARITY, 0);
    for (int y = top; y < top + BOX_SIDE; y++)
        for (int x = left; x < left + BOX_SIDE; x++)
            out->at[0][y][x] = out->at[1][y][x - disparity] = texture(1, x, y);
}

static void a_covered_lens_gives_nothing_in_any_preset(void **state) {
    (void)state;
    rng random = {1};
    render_wall(&wall, DISPARITY, 0);
    for (stereo_preset preset = 0; preset <= STEREO_PRESET_SAFE; preset++) {
        stereo_processor *processor = create_processor(
            preset, 32,
            (stereo_processor_options){.video = 1, .verify = 1, .outputs = STEREO_WANT_CONFIDENCE});
        expect_state(see(processor, &wall), STEREO_FINDING_NONE, 0);
        for (int frame = 0; frame < 2; frame++) {
            other = wall;
            cover(&other, frame, &random);
            const stereo_result *result = see(processor, &other);
            expect_state(result, STEREO_FINDING_BLIND, frame == 0);
            assert_true(coverage_of(result).valid == 0);
            assert_memory_equal(result->confidence, (uint8_t[PIXELS]){0}, PIXELS);
            assert_int_equal(result->difference->pixels, 0);
        }
        expect_state(see(processor, &wall), STEREO_FINDING_NONE, 1);
        stereo_processor_destroy(processor);
    }
}

static void a_texture_as_faint_as_noise_is_not_blindness(void **state) {
    (void)state;
    rng random = {2};
    cover(&wall, 0, &random);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            wall.at[1][y][x] = wall.at[0][y][min_int(x + DISPARITY, WIDTH - 1)];
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    assert_in_range(percent_at(see(processor, &wall), DISPARITY), 85, 100);
    memcpy(wall.at[1], wall.at[0], PIXELS); /* as a pattern that both sensors have */
    expect_state(see(processor, &wall), STEREO_FINDING_BLIND, 1);
    stereo_processor_destroy(processor);
}

/* The left view stays the same, so a history would hold the map back. */
static void a_blind_frame_ends_the_history(void **state) {
    (void)state;
    static views frames[3];
    render_wall(&frames[0], DISPARITY, 0);
    frames[2] = frames[0];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frames[2].at[1][y][x] =
                (uint8_t)((3 * texture(0, x + DISPARITY, y) + texture(0, x + DISPARITY + 1, y)) /
                          4);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 32);
    params.temporal = 1;
    stereo_processor *processor = video_processor(&params, 1);
    const stereo_result *alone = see(processor, &frames[2]);
    see(processor, &frames[0]);
    assert_memory_not_equal(see(processor, &frames[2])->disparity, alone->disparity, 2 * PIXELS);
    see(processor, &frames[0]);
    see(processor, &frames[1]);
    const stereo_result *after = see(processor, &frames[2]);
    expect_same_result(after, alone);
    assert_int_equal(after->difference->pixels, 0);
    stereo_processor_destroy(processor);
}

static void a_near_box_is_found_within_two_frames_wherever_it_is(void **state) {
    (void)state;
    rng random = {3};
    render_wall(&wall, DISPARITY, 0);
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    see(processor, &wall);
    for (int i = 0; i < 12; i++) {
        const int disparity = rng_between(&random, 34, WIDTH / 3);
        const int left = rng_between(&random, disparity, WIDTH - BOX_SIDE);
        render_box(&other, disparity, left, rng_between(&random, 0, HEIGHT - BOX_SIDE));
        expect_within(2, processor, &other, STEREO_FINDING_NEARER_THAN_RANGE);
        expect_within(2, processor, &wall, STEREO_FINDING_NONE);
    }
    stereo_processor_destroy(processor);
}

static void what_the_mask_hides_raises_no_alarm(void **state) {
    (void)state;
    static uint8_t mask[HEIGHT][WIDTH];
    memset(mask, 1, sizeof mask / 2);
    const stereo_image upper_half = image_of(mask, STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8);
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    test_input input;
    grey_pair(&input, &other)->mask = &upper_half;
    for (int frame = 0; frame < 4; frame++) {
        const int hidden = frame < 3;
        render_box(&other, 40, 150, hidden ? HEIGHT - BOX_SIDE : 10);
        expect_state(process(processor, &input.pair),
                     hidden ? STEREO_FINDING_NONE : STEREO_FINDING_NEARER_THAN_RANGE, !hidden);
    }
    stereo_processor_destroy(processor);
}

static void faults_that_begin_later_are_named_and_end(void **state) {
    (void)state;
    render_wall(&wall, DISPARITY, 0);
    stereo_processor *processor = usual_processor((stereo_processor_options){.video = 1});
    see(processor, &wall);
    const struct {
        int disparity, rows, frames;
        stereo_finding finding;
    } faults[] = {{DISPARITY, 1, PATIENCE, STEREO_FINDING_NOT_RECTIFIED},
                  {DISPARITY, -8, PATIENCE, STEREO_FINDING_NOT_RECTIFIED},
                  {DISPARITY, 900, 1, STEREO_FINDING_NO_MATCH},
                  {-DISPARITY, 0, 1, STEREO_FINDING_SWAPPED},
                  {0, 0, 1, STEREO_FINDING_IDENTICAL}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        render_wall(&other, faults[i].disparity, faults[i].rows);
        expect_within(faults[i].frames, processor, &other, faults[i].finding);
        expect_within(PATIENCE, processor, &wall, STEREO_FINDING_NONE);
    }
    stereo_processor_destroy(processor);
}

static void an_estimated_range_opens_late_and_widens_in_the_queue(void **state) {
    (void)state;
    static views frames[4];
    render_wall(&frames[1], DISPARITY, 0);
    render_box(&frames[2], NEAR, 150, 60);
    frames[3] = frames[1];
    const stereo_config config = {.queue_depth = COUNT_OF(frames)};
    stereo_processor *processor =
        create_processor(STEREO_PRESET_STANDARD, STEREO_AUTO,
                         (stereo_processor_options){.config = &config, .video = 1, .verify = 1});
    const stereo_result *results[COUNT_OF(frames)];
    test_input input;
    stereo_error error;
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        EXPECT_OK(stereo_processor_submit(processor, grey_pair(&input, &frames[i]), &error), error);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        EXPECT_OK(stereo_processor_wait(processor, &results[i], &error), error);
        assert_int_equal(results[i]->difference->pixels, 0);
        expect_state(results[i], i ? STEREO_FINDING_NONE : STEREO_FINDING_BLIND, i < 2);
    }
    assert_int_equal(results[1]->params->disparities, 32);
    assert_in_range(percent_at(results[2], NEAR), 8, 10);
    assert_int_equal(results[3]->params->disparities, 96);
    void *buffer;
    EXPECT_OK(stereo_processor_buffer(processor, PIXELS, &buffer, &error), error);
    stereo_processor_destroy(processor);
}

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

static size_t heap_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void a_wider_matcher_replaces_the_old_one(void **state) {
    (void)state;
    render_wall(&wall, DISPARITY, 0);
    render_box(&other, NEAR, 150, 60);
    stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 1);
    params.disparities = STEREO_AUTO;
    stereo_processor *processor = video_processor(&params, 0);
    const stereo_result *narrow = see(processor, &wall);
    const uint64_t old_bytes = narrow->matcher->host_bytes;
    stereo_result_release(narrow);
    const size_t before = heap_in_use();
    const uint64_t new_bytes = see(processor, &other)->matcher->host_bytes;
    assert_true(new_bytes > old_bytes);
    assert_in_range(heap_in_use() - before, 0, new_bytes - old_bytes / 2);
    stereo_processor_destroy(processor);
}

static void a_filled_video_computes_confidence_only_on_request(void **state) {
    (void)state;
    render_wall(&wall, DISPARITY, 0);
    for (int asks = 0; asks < 2; asks++) {
        stereo_processor *processor = create_processor(
            STEREO_PRESET_DENSE, 32,
            (stereo_processor_options){.video = 1, .outputs = asks ? STEREO_WANT_CONFIDENCE : 0});
        const stereo_result *result = see(processor, &wall);
        assert_true(coverage_of(result).valid == 100);
        assert_int_equal(isnan(coverage_of(result).measured) != 0, !asks);
        stereo_processor_destroy(processor);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_covered_lens_gives_nothing_in_any_preset),
        cmocka_unit_test(a_texture_as_faint_as_noise_is_not_blindness),
        cmocka_unit_test(a_blind_frame_ends_the_history),
        cmocka_unit_test(a_near_box_is_found_within_two_frames_wherever_it_is),
        cmocka_unit_test(what_the_mask_hides_raises_no_alarm),
        cmocka_unit_test(faults_that_begin_later_are_named_and_end),
        cmocka_unit_test(an_estimated_range_opens_late_and_widens_in_the_queue),
        cmocka_unit_test(a_wider_matcher_replaces_the_old_one),
        cmocka_unit_test(a_filled_video_computes_confidence_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
