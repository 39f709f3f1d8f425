/* Warnings and errors on stderr, and the exit status that goes with them. */
#ifndef STEREO_CLI_REPORT_REPORT_H
#define STEREO_CLI_REPORT_REPORT_H

#include <stereo/io.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_DIFFERENT = 3 /* a result is not the reference's */
} exit_status;

typedef enum severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR
} severity;

/* Prints one line. Control characters in it are escaped. */
void report(severity level, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* What the libraries have to say. report_notice is a stereo_config's callback. */
void report_finding(const stereo_warning *warning);
void report_notice(void *user, const char *message);
void report_failure(stereo_status status, const stereo_error *error);
extern const stereo_log WARNINGS;

/* Names the pair, one of many, that this thread's messages are about; NULL for none. A warning
 * about such pairs is shown only the first few times. */
void report_about(const char *name);

#define WARN(...) report(SEVERITY_WARNING, __VA_ARGS__)

/* For `return STOP(status, format, ...)`. A macro, so that analysers see the status. */
#define STOP(status, ...) (report(SEVERITY_ERROR, __VA_ARGS__), (status))

static inline exit_status worse_of(exit_status first, exit_status second) {
    return first > second ? first : second;
}

/* Flushes stdout. A failure is reported the first time only. */
exit_status flush_report(void);

/* Reports a library call's failure, if it failed. */
static inline exit_status exit_for(stereo_status status, const stereo_error *error) {
    if (status == STEREO_OK)
        return EXIT_DONE;
    report_failure(status, error);
    return status == STEREO_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

#endif
