/* Which architecture a GPU has, which kernel variants it gets, and in what order. */
#include "core/integer.h"
#include "opencl/variant.h"
#include "support/compare.h"

/* As the makers' drivers and Mesa report them. */
static void names_give_the_architecture(void **state) {
    (void)state;
    const struct {
        const char *name;
        uint32_t vendor;
        architecture expected;
    } gpus[] = {
        {"Mali-T628", 0x6200010, ARCH_MIDGARD},
        {"Mali T860 (Panfrost)", 0xffffffff, ARCH_MIDGARD},
        {"Mali-G31", 0x70930000, ARCH_BIFROST},
        {"Mali-G52 r1 MC1 (Panfrost)", 0x13b5, ARCH_BIFROST},
        {"Mali-G57 (Panfrost)", 0x13b5, ARCH_VALHALL},
        {"Mali-G310", 0xac740000, ARCH_VALHALL},
        {"Mali-G610 r0p0", 0xa8670000, ARCH_VALHALL},
        {"Mali-G720-Immortalis MC12", 0xc8700000, ARCH_VALHALL},
        {"Immortalis-G715", 0, ARCH_VALHALL},
        {"AMD Radeon RX 6800 (radeonsi, navi21)", 0x1002, ARCH_AMD},
        {"gfx1100", 0x1002, ARCH_AMD},
        {"Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", 0x8086, ARCH_INTEL},
        {"QUALCOMM Adreno(TM)", 0xbf4d3c4b, ARCH_ADRENO},
        {"Tesla T4", 0x10de, ARCH_NVIDIA},
        {"Vivante OpenCL Device GC7000L", 0x564956, ARCH_VIVANTE},
        {"VideoCore IV GPU", 0x14e4, ARCH_OTHER},
        {"Mali", 0, ARCH_OTHER},
    };
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        assert_int_equal(architecture_of_gpu(gpus[i].vendor, gpus[i].name), gpus[i].expected);
}

static device gpu_of(architecture family, bool reports_local_memory) {
    return (device){.architecture = family,
                    .has_own_local_memory =
                        architecture_has_local_memory(family, reports_local_memory),
                    .info.is_gpu = 1};
}

static void expect_order(device target, const char *expected) {
    char names[sizeof target.info.variants];
    variant_names(&target, names, sizeof names);
    assert_string_equal(names, expected);
}

/* Mesa reports no local memory for any GPU. */
static void tiles_lead_on_a_gpu_with_local_memory(void **state) {
    (void)state;
    const device tiled[] = {gpu_of(ARCH_AMD, false), gpu_of(ARCH_INTEL, false),
                            gpu_of(ARCH_NVIDIA, false), gpu_of(ARCH_OTHER, true)};
    for (size_t i = 0; i < COUNT_OF(tiled); i++)
        expect_order(tiled[i], "portable mali vector");
    device card = gpu_of(ARCH_NVIDIA, true);
    card.nvidia_capability = 90;
    expect_order(card, "nvidia portable mali vector");
}

static void vectors_lead_elsewhere(void **state) {
    (void)state;
    const device others[] = {
        gpu_of(ARCH_VIVANTE, true), gpu_of(ARCH_OTHER, false), {.architecture = ARCH_OTHER}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        expect_order(others[i], "vector portable mali");
}

static void each_mali_gets_kernels_for_its_registers(void **state) {
    (void)state;
    expect_order(gpu_of(ARCH_VALHALL, false), "mali vector portable");
    expect_order(gpu_of(ARCH_BIFROST, false), "mali vector portable");
    expect_order(gpu_of(ARCH_MIDGARD, false), "vector portable");
}

static void ptx_keeps_to_what_the_driver_can_assemble(void **state) {
    (void)state;
    assert_int_equal(usable_nvidia_capability(90, "525.60.13"), 90);
    assert_int_equal(usable_nvidia_capability(90, "520.61.05"), 89);
    assert_int_equal(usable_nvidia_capability(75, "470.256.02"), 75);
    assert_int_equal(usable_nvidia_capability(35, "340.108"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_give_the_architecture),
        cmocka_unit_test(tiles_lead_on_a_gpu_with_local_memory),
        cmocka_unit_test(vectors_lead_elsewhere),
        cmocka_unit_test(each_mali_gets_kernels_for_its_registers),
        cmocka_unit_test(ptx_keeps_to_what_the_driver_can_assemble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
