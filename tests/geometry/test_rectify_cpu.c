/* Matching through a rig on the CPU gives the reference's bytes. */
#include "support/rigs.h"

static void maps_equal_the_reference(void **state) {
    (void)state;
    for (int round = 0; round < test_rounds(40); round++) {
        rng random = rng_for(round);
        stereo_params params = random_params(&random, 24);
        params.fill = round % 2;
        const stereo_config config = {.backend = STEREO_BACKEND_CPU, .threads = 1 + round % 3};
        const int width = rng_between(&random, 1, 100), height = rng_between(&random, 1, 70);
        expect_reference_through_rig(&random, config, &params, width, height);
    }
}

static void bands_are_cut_from_the_rectified_views(void **state) {
    (void)state;
    const stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    const stereo_config config = {.backend = STEREO_BACKEND_CPU, .memory_limit = 300 << 10};
    for (int round = 0; round < 4; round++) {
        rng random = rng_for(round);
        expect_reference_through_rig(&random, config, &params, 200, 180);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_equal_the_reference),
        cmocka_unit_test(bands_are_cut_from_the_rectified_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
