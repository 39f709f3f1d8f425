/* When the summary of a pair speaks of start-up, from made-up times. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "report/job_report.h"

static const char *summary_of(stereo_backend backend, double startup_ms) {
    const job_record record = {
        .match = {.input_bits = 8, .preset = "standard", .matcher.backend = backend},
        .startup_ms = startup_ms,
        .match_ms = 380,
        .total_ms = 400};
    static char text[1024];
    FILE *const usual = stdout;
    stdout = fmemopen(text, sizeof text, "w");
    print_job_summary(&(job_files){0}, &record);
    fclose(stdout);
    stdout = usual;
    return text;
}

static void a_long_start_gets_a_line_with_the_remedy(void **state) {
    (void)state;
    const char *line = strstr(summary_of(STEREO_BACKEND_OPENCL, 201), "\nstart-up  201.0 ms");
    assert_non_null(line);
    assert_non_null(strstr(line, "--backend cpu"));
}

static void a_short_one_and_the_cpu_get_none(void **state) {
    (void)state;
    assert_null(strstr(summary_of(STEREO_BACKEND_OPENCL, 199), "start-up"));
    assert_null(strstr(summary_of(STEREO_BACKEND_CPU, 300), "start-up"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_start_gets_a_line_with_the_remedy),
        cmocka_unit_test(a_short_one_and_the_cpu_get_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
