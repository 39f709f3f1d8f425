/* The input is a command line, one argument a line. It is parsed and checked, never run. */
#include <getopt.h>
#include <string.h>

#include "fuzz.h"
#include "options/matching_options.h"

enum {
    MAX_ARGUMENTS = 64
};

static void require_within_limits(const option_spec *spec, const options *given) {
    int value = *(const int *)((const char *)given + spec->offset);
    REQUIRE(value == UNSET || (value >= spec->lowest && value <= spec->highest) ||
            (spec->keywords && keyword_for(spec->keywords, value)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *argv[MAX_ARGUMENTS + 1] = {"stereo"};
    int argc = 1;
    for (char *rest = text; rest && argc < MAX_ARGUMENTS;)
        argv[argc++] = strsep(&rest, "\n");
    optind = 0; /* makes getopt start afresh */
    const option_spec *table = option_table();
    options given = {0};
    command_line line;
    if (parse_command_line(table, argc, argv, &given, &line) == EXIT_DONE) {
        for (const option_spec *spec = table; spec->name; spec++)
            if (spec->kind == OPTION_INTEGER)
                require_within_limits(spec, &given);
        stereo_params params;
        check_matching_options(&given, &params);
    }
    free(text);
    return 0;
}
