/* The OpenCL library that a program links gets libstereo's calls, whatever the environment names.
 */
#include <string.h>

#include <stereo/opencl.h>

#include "support/compare.h"

static void the_programs_queue_goes_to_the_programs_library(void **state) {
    (void)state;
    cl_command_queue queue = clCreateCommandQueue(NULL, NULL, 0, NULL);
    const stereo_config config = {.size = sizeof config, .width = 8, .height = 8};
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    EXPECT_OK(stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_RAW, &error), error);
    stereo_matcher *matcher = NULL;
    assert_int_equal(stereo_opencl_matcher_create(&config, &params, queue, &matcher, &error),
                     STEREO_ERROR_DEVICE);
    assert_non_null(strstr(error.message, "CL_INVALID_OPERATION"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_programs_queue_goes_to_the_programs_library)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
