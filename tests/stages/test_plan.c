/* The order of the stages, and what follows from it. */
#include <stdio.h>
#include <string.h>

#include "core/plan.h"
#include "support/compare.h"

static plan plan_of(stereo_method method, stereo_preset preset, stereo_config config, bool border) {
    const stereo_params params = preset_params(method, preset, 64);
    return plan_make((view_shape){.size = {640, 480}, .has_border = border}, &config, &params);
}

static void expect_stages(plan stages, const char *expected) {
    char names[256] = "";
    unsigned ready = PLANE_VIEWS;
    for (const stage *next = stages.stages; next < stages.stages + stages.count; next++) {
        snprintf(strchr(names, 0), 20, "%s%s", *names ? " " : "", stage_name(next->kind));
        assert_int_equal(next->reads & ~ready, 0);
        ready |= next->writes;
    }
    assert_string_equal(names, expected);
}

static void stages_come_in_order(void **state) {
    const stereo_config plain = {0}, everything = {.rig = (stereo_rig *)state, .confidence = 1};
    expect_stages(plan_of(STEREO_METHOD_SAD, STEREO_PRESET_RAW, plain, false),
                  "PREFILTER SAD OUTPUT");
    expect_stages(plan_of(STEREO_METHOD_SGM, STEREO_PRESET_STANDARD, plain, false),
                  "CENSUS SGM LR_CHECK SCREEN SPECKLE OUTPUT");
    expect_stages(
        plan_of(STEREO_METHOD_SGM, STEREO_PRESET_DENSE, everything, true),
        "RECTIFY ALIGN CENSUS SGM LR_CHECK SCREEN SPECKLE MASK FILL MEDIAN CONFIDENCE MASK "
        "OUTPUT");
}

static void halos_add_up_along_the_planes(void **state) {
    const struct {
        plan stages;
        int halo;
    } cases[] = {
        {plan_of(STEREO_METHOD_SAD, STEREO_PRESET_RAW, (stereo_config){0}, false), 4},
        {plan_of(STEREO_METHOD_SAD, STEREO_PRESET_STANDARD, (stereo_config){0}, false), 105},
        {plan_of(STEREO_METHOD_SAD, STEREO_PRESET_RAW, (stereo_config){.confidence = 1}, false),
         10},
        {plan_of(STEREO_METHOD_SGM, STEREO_PRESET_RAW, (stereo_config){0}, false), WHOLE_FRAME},
        {plan_of(STEREO_METHOD_SAD, STEREO_PRESET_RAW, (stereo_config){.rig = (void *)state},
                 false),
         WHOLE_FRAME},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(plan_halo(&cases[i].stages), cases[i].halo);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_come_in_order),
        cmocka_unit_test(halos_add_up_along_the_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
