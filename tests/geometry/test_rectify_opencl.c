/* Rectification and the mask on OpenCL give the reference's bytes. */
#include "core/integer.h"
#include "support/rigs.h"
#include "support/variants.h"

/* A window of one pixel shows every rectified sample that differs. */
static stereo_params sensitive_params(void) {
    stereo_params params = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 9);
    params.window = 1;
    params.min_disparity = -3;
    return params;
}

static void maps_equal_the_reference(void **state) {
    (void)state;
    stereo_params params = sensitive_params();
    for (int round = 0; round < test_rounds(12); round++) {
        params.fill = round % 3 == 2;
        rng random = rng_for(round);
        const int width = rng_between(&random, 1, 50), height = rng_between(&random, 1, 30);
        expect_reference_through_rig(&random, variant_config(), &params, width, height);
    }
}

static void the_host_rectifies_for_a_device_without_room(void **state) {
    (void)state;
    const stereo_params params = sensitive_params();
    stereo_config config = variant_config();
    config.memory_limit = 210 << 10;
    for (int round = 0; round < 3; round++) {
        rng random = rng_for(round);
        expect_reference_through_rig(&random, config, &params, 200, 140);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_equal_the_reference),
        cmocka_unit_test(the_host_rectifies_for_a_device_without_room),
    };
    return run_for_each_variant(tests, COUNT_OF(tests));
}
