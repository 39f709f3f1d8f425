/* Parameters by name. */
#include <string.h>

#include <stereo/parameters.h>

#include "core/param_table.h"
#include "support/compare.h"

#define PARSE(params, error, ...)                                                                  \
    stereo_params_parse(params, (stereo_setting[]){__VA_ARGS__},                                   \
                        sizeof((stereo_setting[]){__VA_ARGS__}) / sizeof(stereo_setting), error)

static void every_field_has_one_row(void **state) {
    (void)state;
    int rows[sizeof(stereo_params) / sizeof(int)] = {0};
    for (const param_spec *spec = PARAM_TABLE; spec->name; spec++) {
        const size_t bytes =
            spec->type == STEREO_PARAM_RECTANGLE ? sizeof(stereo_rectangle) : sizeof(int);
        for (size_t at = spec->offset; at < spec->offset + bytes; at += sizeof(int))
            rows[at / sizeof(int)]++; /* the preset's row stands for `size` */
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_int_equal(rows[i], 1);
}

static void values_go_in_and_come_out(void **state) {
    (void)state;
    stereo_params params = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_RAW, 48);
    stereo_error error;
    EXPECT_OK(stereo_params_set(&params, "preset", "dense", &error), error);
    EXPECT_OK(stereo_params_set(&params, "min_disparity", "-7", &error), error);
    EXPECT_OK(stereo_params_set(&params, "lr-tolerance", "off", &error), error);
    stereo_params expected = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_DENSE, 48);
    expected.min_disparity = -7;
    expected.lr_tolerance = -1;
    assert_memory_equal(&params, &expected, sizeof params);
    double value = 0;
    EXPECT_OK(stereo_params_get(&params, "p2", &value, &error), error);
    assert_true(value == 75);
}

static void a_wrong_setting_is_named_and_changes_nothing(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"window", "33", "window takes a whole number from 1 to 31, not '33'"},
        {"window", "9.0", "not '9.0'"},
        {"window", "", "not ''"},
        {"disparities", "99999999999999999999", "or auto"},
        {"fill", "1", "fill takes on|off"},
        {"min-depth", "0,5", "min-depth takes a length"},
        {"max-depth", "-1", "not '-1'"},
        {"max-depth", "nan", "not 'nan'"},
        {"max-depth", "mm", "not 'mm'"},
        {"windows", "9", "no parameter 'windows'"},
    };
    const stereo_params before = preset_params(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 8);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stereo_params params = before;
        stereo_error error;
        assert_int_equal(stereo_params_set(&params, cases[i][0], cases[i][1], &error),
                         STEREO_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, cases[i][2]));
        assert_memory_equal(&params, &before, sizeof params);
    }
}

static void single_parameters_override_the_preset_in_any_order(void **state) {
    (void)state;
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    EXPECT_OK(PARSE(&params, &error, {"fill", "off"}, {"preset", "dense"}, {"method", "sgm"}),
              error);
    stereo_params expected = preset_params(STEREO_METHOD_SGM, STEREO_PRESET_DENSE, STEREO_AUTO);
    expected.min_disparity = STEREO_AUTO;
    expected.fill = 0;
    assert_memory_equal(&params, &expected, sizeof params);
    assert_int_equal(stereo_params_check(&params, &error), STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "automatic"));
}

static void lengths_take_units(void **state) {
    (void)state;
    const char *const texts[] = {"0.508", "50.8cm", "508 mm", "20in", "5.08e-1m"};
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double value = 0;
        EXPECT_OK(PARSE(&params, &error, {"max-depth", texts[i]}, {"min-depth", "off"}), error);
        EXPECT_OK(stereo_params_get(&params, "max-depth", &value, &error), error);
        assert_true(value == 0.508f && params.min_depth == 0);
    }
    assert_int_equal(PARSE(&params, &error, {"min-depth", "30"}, {"max-depth", "2"}),
                     STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "min-depth is more than max-depth"));
}

static void p1_follows_p2_unless_it_is_set(void **state) {
    (void)state;
    stereo_params params = {.size = sizeof params};
    stereo_error error;
    EXPECT_OK(PARSE(&params, &error, {"p2", "10"}), error);
    assert_int_equal(params.p1, 10);
    assert_int_equal(PARSE(&params, &error, {"p1", "22"}, {"p2", "10"}), STEREO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "p1 is 22"));
}

static void an_older_struct_refuses_what_it_cannot_hold(void **state) {
    (void)state;
    stereo_params params = {.size = offsetof(stereo_params, fill)};
    assert_int_equal(stereo_params_set(&params, "window", "5", NULL), STEREO_OK);
    assert_int_equal(stereo_params_set(&params, "fill", "on", NULL), STEREO_ERROR_ARGUMENT);
    assert_int_equal(stereo_params_set(&params, "preset", "dense", NULL), STEREO_OK);
    assert_int_equal(params.align_rows, 1);
    assert_int_equal(params.fill + params.min_texture, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_has_one_row),
        cmocka_unit_test(values_go_in_and_come_out),
        cmocka_unit_test(a_wrong_setting_is_named_and_changes_nothing),
        cmocka_unit_test(single_parameters_override_the_preset_in_any_order),
        cmocka_unit_test(lengths_take_units),
        cmocka_unit_test(p1_follows_p2_unless_it_is_set),
        cmocka_unit_test(an_older_struct_refuses_what_it_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
