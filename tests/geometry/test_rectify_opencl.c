/* Rectification and the mask on OpenCL give the reference's bytes. Small enough for Oclgrind. */
#include "core/integer.h"
#include "rigs.h"
#include "support/variants.h"

/* A window of one pixel shows every rectified sample that differs. */
static void maps_equal_the_reference(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 9);
    params.window = 1;
    params.min_disparity = -3;
    for (int round = 0; round < test_rounds(6); round++) {
        rng random = rng_for(round);
        const int width = rng_between(&random, 1, 50), height = rng_between(&random, 1, 30);
        expect_reference_through_rig(&random, variant_config(), &params, width, height);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(maps_equal_the_reference)};
    return run_for_each_variant(tests, COUNT_OF(tests));
}
