/* Reporting a failure to the caller. */
#ifndef STEREO_CORE_ERROR_H
#define STEREO_CORE_ERROR_H

#include <stereo/stereo.h>

/* Writes the message, unless error is NULL. */
void describe_failure(stereo_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, status, format, ...)`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (describe_failure(error, __VA_ARGS__), (status))

#endif
