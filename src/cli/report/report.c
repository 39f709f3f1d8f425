#include "report/report.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "report/progress.h"
#include "report/text.h"

enum {
    MAX_REPEATS = 3,
    MAX_WARNING_KINDS = 64,
    MAX_MESSAGE = 3 * PATH_MAX
};

static _Thread_local const char *subject;

void report_about(const char *name) {
    subject = name;
}

static void print_message(const char *level, const char *message, const char *kept,
                          const char *ending) {
    flockfile(stderr);
    progress_erase();
    fprintf(stderr, "stereo: %s: ", level);
    if (subject) {
        put_escaped(subject, "", stderr);
        fputs(": ", stderr);
    }
    put_escaped(message, kept, stderr);
    fprintf(stderr, "%s\n", ending);
    funlockfile(stderr);
}

/* Counts a warning of this kind, and returns how many there have been. Needs the lock of stderr. */
static int count_warning(uintptr_t kind) {
    static struct {
        uintptr_t kind;
        int count;
    } seen[MAX_WARNING_KINDS];
    int index = 0;
    while (index < MAX_WARNING_KINDS - 1 && seen[index].count && seen[index].kind != kind)
        index++;
    seen[index].kind = kind;
    return ++seen[index].count;
}

static void print_warning(uintptr_t kind, const char *message, const char *kept) {
    flockfile(stderr);
    const int count = subject ? count_warning(kind) : 1;
    if (count <= MAX_REPEATS)
        print_message("warning", message, kept,
                      count == MAX_REPEATS ? " (further warnings of this kind are left out)" : "");
    funlockfile(stderr);
}

void report(severity level, const char *format, ...) {
    char message[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (level == SEVERITY_WARNING)
        print_warning((uintptr_t)format, message, "");
    else
        print_message("error", message, "", "");
}

void report_finding(const stereo_warning *warning) {
    print_warning(warning->code, warning->message, "");
}

/* For a message without a code: a hash of how it ends. That is the remedy, which names no file. */
static uintptr_t kind_of(const char *message) {
    const char *remedy = strrchr(message, ';');
    uintptr_t kind = 0;
    for (const char *next = remedy ? remedy : message; *next; next++)
        kind = 31 * kind + (unsigned char)*next;
    return kind;
}

static void report_file_warning(void *user, const char *message) {
    (void)user;
    print_warning(kind_of(message), message, "");
}

const stereo_log WARNINGS = {.warning = report_file_warning};

void report_notice(void *user, const char *message) {
    (void)user;
    print_warning(kind_of(message), message, "\n");
}

void report_failure(stereo_status status, const stereo_error *error) {
    /* Advice on drivers, and a compiler's log, come in several lines. */
    const bool has_lines = status == STEREO_ERROR_NO_DEVICE || status == STEREO_ERROR_DEVICE;
    print_message("error", error->message, has_lines ? "\n" : "", "");
}

exit_status flush_report(void) {
    static bool failed;
    if (!failed && (fflush(stdout) != 0 || ferror(stdout))) {
        report(SEVERITY_ERROR, "cannot write the report to standard output: %s", strerror(errno));
        failed = true;
    }
    return failed ? EXIT_FAILED : EXIT_DONE;
}
