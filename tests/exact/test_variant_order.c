/* Which kernel variants a device gets, and in what order. */
#include "opencl/variant.h"
#include "support/compare.h"

static void expect_order(device target, const char *expected) {
    char names[sizeof target.info.variants];
    variant_names(&target, names, sizeof names);
    assert_string_equal(names, expected);
}

static void tiles_lead_on_a_gpu_with_local_memory(void **state) {
    (void)state;
    device target = {.has_own_local_memory = true, .info.is_gpu = 1};
    expect_order(target, "portable vector");
    target.nvidia_capability = 90;
    expect_order(target, "nvidia portable vector");
}

static void vectors_lead_elsewhere(void **state) {
    (void)state;
    expect_order((device){.info.is_gpu = 1}, "vector portable");
    expect_order((device){.has_own_local_memory = true}, "vector portable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_lead_on_a_gpu_with_local_memory),
        cmocka_unit_test(vectors_lead_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
