#include "support/variants.h"

#include <malloc.h>
#include <stdio.h>

#include "opencl/variant.h"

static const variant *under_test;

int run_for_each_variant(const struct CMUnitTest *tests, size_t count) {
    device target;
    stereo_error error;
    if (device_choose(NULL, &target, &error)) {
        printf("skipped: %s\n", error.message);
        return 77;
    }
    /* A CPU driver's new buffers then hold 0xfe, as a GPU's may hold anything. */
    mallopt(M_PERTURB, 1);
    int failures = 0;
    for (int rank = 0; (under_test = variant_at(&target, rank)); rank++) {
        printf("%s, variant %s\n", target.info.name, under_test->name);
        failures += _cmocka_run_group_tests(under_test->name, tests, count, NULL, NULL);
    }
    return failures > 0;
}

stereo_config variant_config(void) {
    return (stereo_config){.backend = STEREO_BACKEND_OPENCL, .variant = under_test->name};
}
