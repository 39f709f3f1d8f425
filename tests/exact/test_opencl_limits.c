/* Every kernel variant equals the reference at the ends of the limits. */
#include "core/integer.h"
#include "support/variants.h"

/* With both sides of the switch from 16- to 32-bit costs. */
static void block_matching(void **state) {
    (void)state;
    const struct {
        int window, cap, disparities;
    } cases[] = {{1, 0, 1}, {15, 0, 16}, {17, 0, 17}, {31, 34, 33}, {31, 35, 1024}, {9, 31, 2048}};
    rng random = rng_for(3);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stereo_params params = window_params(cases[i].window, cases[i].cap, cases[i].disparities);
        params.speckle_size = 0;
        for (scenery kind = 0; kind < SCENERY_COUNT; kind++) {
            const test_pair pair = make_pair(&random, params.disparities + 70, 7, kind, &params);
            expect_reference(variant_config(), &params, pair);
            free_pair(pair);
            vary_thresholds(&random, &params);
        }
    }
}

/* 80 makes lines of five lanes in sgm_halves.cl, which fill no warp. */
static void semi_global_matching(void **state) {
    (void)state;
    const int ranges[] = {1, 80, STEREO_MAX_DISPARITIES};
    rng random = rng_for(3);
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, ranges[i]);
        for (int pair = 0; pair < 2; pair++) {
            expect_reference_on_random_pair(&random, variant_config(), &params, ranges[i] + 150, 7);
            vary_thresholds(&random, &params);
            vary_penalties(&random, &params);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_matching),
        cmocka_unit_test(semi_global_matching),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
