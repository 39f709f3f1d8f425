/* The convolutions' paths for dot-product extensions. PoCL offers none, so the linker routes the
 * making of programs through here, where macros stand in for them. */
#include <stdio.h>

#include "opencl/runtime/device.h"
#include "support/compare.h"

enum {
    MAX_TEXTS = 16
};

#define SIGNED_DOT                                                                                 \
    "#define SIGNED_DOT(a, b) ((a).x * (b).x + (a).y * (b).y + (a).z * (b).z + (a).w * (b).w)\n"

extern const char cl_source_convolve[];

static const char *extension;
static int extended_programs;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(clCreateProgramWithSource) __real_clCreateProgramWithSource,
    __wrap_clCreateProgramWithSource;

cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                            const size_t *lengths, cl_int *code) {
    assert_null(lengths);
    assert_true(count + 2 <= MAX_TEXTS);
    const char *extended[MAX_TEXTS];
    cl_uint used = 0;
    for (cl_uint i = 0; i < count; i++) {
        const bool convolves = texts[i] == cl_source_convolve;
        if (convolves)
            extended[used++] = extension;
        extended[used++] = texts[i];
        if (convolves)
            extended[used++] = "#ifndef ADD_DOT\n#error the extension is not used\n#endif\n";
        extended_programs += convolves;
    }
    return __real_clCreateProgramWithSource(context, used, extended, NULL, code);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void check(const char *definitions) {
    extension = definitions;
    extended_programs = 0;
    stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_BEST, 16);
    rng random = rng_for(1);
    const test_pair pair = make_pair(&random, 45, 21, SCENERY_SURFACES, &params);
    expect_reference((stereo_config){.backend = STEREO_BACKEND_OPENCL}, &params, pair);
    free_pair(pair);
    assert_int_not_equal(extended_programs, 0);
}

static void arm(void **state) {
    (void)state;
    check(SIGNED_DOT "#define cl_arm_integer_dot_product_int8 1\n"
                     "#define arm_dot(a, b) SIGNED_DOT(a, b)\n");
}

static void khronos(void **state) {
    (void)state;
    check(SIGNED_DOT "#define __opencl_c_integer_dot_product_input_4x8bit_packed 1\n"
                     "#define dot_4x8packed_ss_int(a, b) SIGNED_DOT(as_char4(a), as_char4(b))\n");
}

int main(void) {
    device target;
    stereo_error error;
    if (device_choose(NULL, &target, &error)) {
        printf("skipped: %s\n", error.message);
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(arm), cmocka_unit_test(khronos)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
