/* Every kernel variant's semi-global matching equals the reference. */
#include "core/integer.h"
#include "support/variants.h"

static void check_on_pairs(rng *random, stereo_params params, int pairs, int max_height) {
    for (int i = 0; i < pairs; i++) {
        expect_reference_on_random_pair(random, variant_config(), &params, params.disparities + 150,
                                        max_height);
        vary_thresholds(random, &params);
        vary_penalties(random, &params);
    }
}

/* Raw comes first, so that a fault in the paths is told from one in the filters. */
static void both_presets(void **state) {
    (void)state;
    rng random = rng_for(1);
    check_on_pairs(&random, preset_params(STEREO_METHOD_SGM, STEREO_PRESET_RAW, 11), test_rounds(5),
                   50);
    check_on_pairs(&random, preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 128),
                   test_rounds(5), 35);
}

static void random_ranges(void **state) {
    (void)state;
    rng random = rng_for(2);
    for (int i = 0; i < test_rounds(1); i++) {
        const int disparities = rng_between(&random, 1, 1 << rng_between(&random, 5, 10));
        check_on_pairs(
            &random, preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, disparities), 4, 20);
    }
}

static void strips_change_nothing(void **state) {
    (void)state;
    rng random = rng_for(4);
    const stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, 128);
    for (int i = 0; i < test_rounds(4); i++) {
        const test_pair pair = make_pair(&random, rng_between(&random, 40, 100),
                                         rng_between(&random, 70, 100), i % SCENERY_COUNT, &params);
        expect_reference_in_strips(variant_config(), &params, pair, rng_between(&random, 25, 95));
        free_pair(pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_presets),
        cmocka_unit_test(random_ranges),
        cmocka_unit_test(strips_change_nothing),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
