#include "cli/report/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "cli/report/progress.h"

enum {
    MAX_REPEATS = 3,
    MAX_WARNINGS = 64
};

static _Thread_local const char *subject;

/* How often a warning has come, known by its format. Needs the lock of stderr. */
static int count_warning(const char *format) {
    static struct {
        const char *format;
        int count;
    } seen[MAX_WARNINGS];
    int index = 0;
    while (index < MAX_WARNINGS - 1 && seen[index].format && seen[index].format != format)
        index++;
    seen[index].format = format;
    return ++seen[index].count;
}

void report_about(const char *name) {
    subject = name;
}

void report(const char *kind, const char *format, ...) {
    flockfile(stderr);
    int count = subject && strcmp(kind, "warning") == 0 ? count_warning(format) : 1;
    if (count <= MAX_REPEATS) {
        progress_erase();
        fprintf(stderr, "stereo: %s: %s%s", kind, subject ? subject : "", subject ? ": " : "");
        va_list arguments;
        va_start(arguments, format);
        vfprintf(stderr, format, arguments);
        va_end(arguments);
        fputs(count == MAX_REPEATS ? " (further warnings of this kind are left out)\n" : "\n",
              stderr);
    }
    funlockfile(stderr);
}

exit_status flush_report(void) {
    static bool failed;
    if (!failed && (fflush(stdout) != 0 || ferror(stdout))) {
        report("error", "cannot write the report to standard output: %s", strerror(errno));
        failed = true;
    }
    return failed ? EXIT_FAILED : EXIT_DONE;
}
