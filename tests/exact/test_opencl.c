/* Every kernel variant equals the reference. */
#include "core/integer.h"
#include "support/variants.h"

static void check_on_pairs(rng *random, stereo_params params, int pairs) {
    for (int i = 0; i < pairs; i++) {
        expect_reference_on_random_pair(random, variant_config(), &params, params.disparities + 200,
                                        90);
        vary_thresholds(random, &params);
    }
}

/* These switches shape the matching kernel, so each setting is a program of its own. */
static void each_switch(void **state) {
    (void)state;
    rng random = rng_for(1);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 45);
    int *const switches[] = {&params.prefilter_cap, &params.subpixel, &params.uniqueness,
                             &params.lr_tolerance, &params.speckle_size};
    const int settings[] = {31, 1, 4, 1, 100};
    check_on_pairs(&random, params, test_rounds(4));
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        *switches[i] = settings[i];
        check_on_pairs(&random, params, test_rounds(4));
    }
}

static void random_parameters(void **state) {
    (void)state;
    rng random = rng_for(2);
    for (int i = 0; i < test_rounds(3); i++)
        check_on_pairs(&random, random_params(&random, 300), 5);
}

/* Noise under a wide tolerance makes tangled regions that wind through many tiles. */
static void speckles_across_tiles(void **state) {
    (void)state;
    rng random = rng_for(4);
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 16);
    params.window = 1;
    for (int i = 0; i < test_rounds(12); i++) {
        params.speckle_range = rng_between(&random, 3, 6);
        params.speckle_size = 1 << rng_between(&random, 0, 15);
        const test_pair pair = make_pair(&random, 301, 203, SCENERY_NOISE, &params);
        expect_reference(variant_config(), &params, pair);
        free_pair(pair);
    }
}

static void memory_does_not_grow_with_the_range(void **state) {
    (void)state;
    const test_pair size = {.width = 640, .height = 480};
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, 2048);
    stereo_matcher *matcher = create_matcher(variant_config(), &params, size);
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(matcher, &info);
    assert_in_range(info.device_bytes, 1, 24 * size.width * size.height);
    stereo_matcher_destroy(matcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_switch),
        cmocka_unit_test(random_parameters),
        cmocka_unit_test(speckles_across_tiles),
        cmocka_unit_test(memory_does_not_grow_with_the_range),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
