/* Warnings and errors on stderr, and the exit status that goes with them. */
#ifndef STEREO_CLI_REPORT_REPORT_H
#define STEREO_CLI_REPORT_REPORT_H

#include <stereo/stereo.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_DIFFERENT = 3 /* a result is not the reference's */
} exit_status;

void report(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Names the pair, one of many, that this thread's messages are about; NULL for none. A warning
 * about such pairs is shown only the first few times. */
void report_about(const char *name);

#define WARN(...) report("warning", __VA_ARGS__)

/* For `return STOP(status, format, ...)`. A macro, so that analysers see the status. */
#define STOP(status, ...) (report("error", __VA_ARGS__), (status))

static inline exit_status worse_of(exit_status first, exit_status second) {
    return first > second ? first : second;
}

/* Flushes stdout. A failure is reported the first time only. */
exit_status flush_report(void);

/* Reports a library call's failure, if it failed. */
static inline exit_status exit_for(stereo_status status, const stereo_error *error) {
    if (status == STEREO_OK)
        return EXIT_DONE;
    return STOP(status == STEREO_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED, "%s", error->message);
}

#endif
