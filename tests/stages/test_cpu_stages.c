/* Every stage equals the reference, for each instruction set and 1, 2 and 7 threads, on random and
 * worst-case input. An argument names the one instruction set to check, which must be there. */
#include <stdio.h>
#include <string.h>

#include "stages/cpu_runner.h"
#include "support/rig_cases.h"

static const cpu_kernels *only;
static int checks, failures;

static void check_through(const stereo_rig *rig, rng *random, const stereo_params *params,
                          extent size, scenery kind) {
    static const int thread_counts[] = {1, 2, 7};
    const test_pair pair = make_pair(random, size.width, size.height, kind, params);
    const stereo_config config = {
        .rig = rig,
        .output = rng_between(random, STEREO_OUTPUT_FLOAT, STEREO_OUTPUT_FIXED16),
        .confidence = params->fill || params->align_rows};
    stage_check subject = stage_check_open(pair, config, params);
    const cpu_kernels *kernels;
    for (int rank = 0; (kernels = cpu_kernels_at(rank)); rank++)
        for (size_t i = 0; i < COUNT_OF(thread_counts) && (!only || only == kernels); i++) {
            cpu_pipeline pipeline;
            const stage_runner runner =
                cpu_runner(&pipeline, &subject.plan, kernels, thread_counts[i]);
            failures += !stages_are_exact(&subject, runner, subject.plan.count);
            checks++;
            cpu_pipeline_destroy(&pipeline);
        }
    stage_check_close(&subject);
    free_pair(pair);
}

static void check(rng *random, const stereo_params *params, int width, int height, scenery kind) {
    check_through(NULL, random, params, (extent){width, height}, kind);
}

static void check_random_pair(rng *random, const stereo_params *params) {
    const int width = rng_between(random, 1, rng_between(random, 0, 7) ? 330 : 5);
    const int height = rng_between(random, 1, rng_between(random, 0, 7) ? 12000 / (width + 90) : 3);
    check(random, params, width, height,
          rng_between(random, 0, 1) * rng_between(random, 1, SCENERY_COUNT - 1));
}

static void random_parameters(void) {
    rng random = rng_for(1);
    for (int i = 0; i < test_rounds(40); i++) {
        const stereo_params params = random_params(&random, i % 4 ? 70 : 300);
        check_random_pair(&random, &params);
    }
}

static void presets(void) {
    rng random = rng_for(2);
    for (int i = 0; i < test_rounds(10); i++) {
        stereo_params params =
            preset_params(STEREO_METHOD_SAD, i % 3 ? STEREO_PRESET_STANDARD : STEREO_PRESET_RAW,
                          16 * (i % 8 + 1));
        vary_thresholds(&random, &params);
        check_random_pair(&random, &params);
    }
}

/* The ends of the limits, both sides of each switch of precision, and ranges that miss
 * the image or barely touch it. */
static void extremes(void) {
    const struct {
        int window, cap, first, disparities, width, uniqueness;
    } cases[] = {
        {1, 0, 0, 1, 70, 4},         {15, 0, 0, 2, 70, 100},     {17, 0, -1, 3, 70, 100},
        {31, 34, 0, 33, 99, 4},      {31, 35, 0, 33, 99, 4},     {31, 0, -9, 2048, 40, 1},
        {9, 31, -2047, 2048, 90, 4}, {9, 31, 2000, 48, 2010, 4}, {9, 0, -2047, 17, 2040, 0},
        {9, 32, -3, 130, 150, 4},    {31, 17, 0, 33, 99, 100},   {31, 18, -70, 129, 99, 9},
        {9, 31, 900, 64, 300, 4},    {9, 31, -900, 64, 300, 4},
    };
    rng random = rng_for(3);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stereo_params params = window_params(cases[i].window, cases[i].cap, cases[i].disparities);
        params.min_disparity = cases[i].first;
        params.uniqueness = cases[i].uniqueness;
        params.speckle_size = 2;
        for (scenery kind = 0; kind < SCENERY_COUNT; kind++)
            check(&random, &params, cases[i].width, 2, kind);
    }
}

/* Every padded range that has a loop of its own, on any vector, and ranges beyond the image. */
static void semi_global(void) {
    static const int counts[] = {1,   2,   16,  17,  32,  48,  63,  64,  65,  96, 100,
                                 128, 160, 192, 200, 256, 300, 384, 400, 512, 513};
    rng random = rng_for(5);
    for (int i = 0; i < test_rounds(COUNT_OF(counts) + 5); i++) {
        stereo_params params = random_params(&random, 1);
        params.method = STEREO_METHOD_SGM;
        params.disparities = counts[i % COUNT_OF(counts)];
        vary_thresholds(&random, &params);
        params.min_disparity += i % 11 ? 0 : rng_between(&random, -400, 400);
        params.p2 = i % 3 ? rng_between(&random, 0, STEREO_MAX_PENALTY) : STEREO_MAX_PENALTY;
        params.p1 = i % 6 ? rng_between(&random, 0, params.p2) : params.p2;
        check_random_pair(&random, &params);
    }
    const stereo_params widest =
        preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, STEREO_MAX_DISPARITIES);
    check(&random, &widest, 70, 5, SCENERY_EXTREME);
}

/* Odd and even numbers of tiles, with last ones of a single pixel. */
static void semi_global_tiles(void) {
    static const extent sizes[] = {{64, 32}, {65, 33}, {129, 97}, {256, 57}, {17, 2100}};
    rng random = rng_for(10);
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 20);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check(&random, &params, sizes[i].width, sizes[i].height, SCENERY_SURFACES);
}

/* Under the highest penalties, noise has best totals and rivals on both sides of 255. */
static void semi_global_high_totals(void) {
    static const int margins[] = {0, 1, 15, 100};
    rng random = rng_for(11);
    stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_RAW, 1);
    params.p1 = params.p2 = STEREO_MAX_PENALTY;
    params.subpixel = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(margins); i++) {
        params.disparities = i % 2 ? 3 : 70;
        params.uniqueness = margins[i / 2];
        check(&random, &params, 90, 20, SCENERY_NOISE);
    }
}

/* With confidence. Some ranges lie at the limits, where differences outgrow 16 bits. */
static void dense(void) {
    rng random = rng_for(6);
    for (int i = 0; i < test_rounds(16); i++) {
        stereo_params params = preset_params(i % 2 ? STEREO_METHOD_SAD : STEREO_METHOD_SGM,
                                             STEREO_PRESET_DENSE, rng_between(&random, 1, 140));
        vary_thresholds(&random, &params);
        params.fill = i % 4 != 3;
        check_random_pair(&random, &params);
    }
    for (int first = -STEREO_DISPARITY_LIMIT; first < STEREO_DISPARITY_LIMIT; first += 4086) {
        stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_DENSE, 9);
        params.min_disparity = first;
        params.speckle_size = 0;
        check(&random, &params, 2100, 3, SCENERY_NOISE);
    }
}

/* Odd sizes, rings of rows that wrap, and ranges at the limits. */
static void learned(void) {
    static const struct {
        int width, height, first, disparities;
        scenery kind;
    } cases[] = {{131, 67, -9, 40, SCENERY_MISALIGNED},
                 {64, 5, 0, 16, SCENERY_EXTREME},
                 {3, 1100, -1, 3, SCENERY_NOISE},
                 {1, 1, 0, 1, SCENERY_NOISE},
                 {2100, 2, -STEREO_DISPARITY_LIMIT, 9, SCENERY_NOISE},
                 {2100, 1, STEREO_DISPARITY_LIMIT - 8, 9, SCENERY_NOISE}};
    rng random = rng_for(9);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stereo_params params =
            preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, cases[i].disparities);
        params.min_disparity = cases[i].first;
        params.speckle_size = 3;
        params.refine = 1;
        params.fill = i % 2 == 0;
        check(&random, &params, cases[i].width, cases[i].height, cases[i].kind);
    }
}

/* Noise under a wide tolerance makes tangled regions that wind through many slices. */
static void speckles_across_slices(void) {
    rng random = rng_for(4);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    params.window = 1;
    for (int i = 0; i < test_rounds(8); i++) {
        params.speckle_range = rng_between(&random, 3, 6);
        params.speckle_size = 1 << rng_between(&random, 0, 13);
        check(&random, &params, 127 + i % 3, 101, SCENERY_NOISE);
    }
}

static void alignment(void) {
    rng random = rng_for(8);
    for (int i = 0; i < test_rounds(12); i++) {
        stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 3 + 5 * i % 70);
        params.align_rows = 1;
        vary_thresholds(&random, &params);
        check(&random, &params, rng_between(&random, 16, 200), rng_between(&random, 8, 60),
              SCENERY_MISALIGNED);
    }
}

static void rigs(void) {
    rng random = rng_for(7);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    for (int i = 0; i < test_rounds(60); i++) {
        const extent size = {rng_between(&random, 1, 150), rng_between(&random, 1, 90)};
        stereo_rig *rig = random_rig(&random, size.width, size.height);
        params.fill = i % 5 == 0;
        vary_thresholds(&random, &params);
        check_through(rig, &random, &params, size, i % 4 ? SCENERY_NOISE : SCENERY_EXTREME);
        stereo_rig_destroy(rig);
    }
}

int main(int argc, char **argv) {
    stereo_error error;
    if (argc > 1 && cpu_kernels_choose(argv[1], &only, &error)) {
        puts(error.message);
        return 1;
    }
    random_parameters();
    presets();
    extremes();
    semi_global();
    semi_global_tiles();
    semi_global_high_totals();
    dense();
    learned();
    speckles_across_slices();
    alignment();
    rigs();
    printf("%d of %d checks failed\n", failures, checks);
    return failures > 0;
}
