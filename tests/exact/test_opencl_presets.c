/* Every variant equals the reference in every method and preset that the parameter table has. */
#include "core/params.h"
#include "support/variants.h"

static void every_method_and_preset(void **state) {
    (void)state;
    rng random = rng_for(1);
    stereo_config config = variant_config();
    config.confidence = 1;
    for (stereo_method method = 0; (int)method < METHOD_COUNT; method++)
        for (stereo_preset preset = 0; (int)preset < PRESET_COUNT; preset++) {
            const stereo_params params = preset_params(method, preset, 64);
            for (scenery kind = 0; kind < SCENERY_COUNT; kind++) {
                const test_pair pair = make_pair(&random, 203, 75, kind, &params);
                expect_reference(config, &params, pair);
                free_pair(pair);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_method_and_preset)};
    return run_for_each_variant(tests, sizeof tests / sizeof *tests);
}
