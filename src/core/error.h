/* Reporting a failure to the caller. */
#ifndef STEREO_CORE_ERROR_H
#define STEREO_CORE_ERROR_H

#include <stereo/stereo.h>

/* Writes the message, unless error is NULL. */
void describe_failure(stereo_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, status, format, ...)`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (describe_failure(error, __VA_ARGS__), (status))

static inline stereo_status check_range(const char *name, int value, int low, int high,
                                        stereo_error *error) {
    if (value < low || value > high)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "%s is %d; use a value from %d to %d", name,
                    value, low, high);
    return STEREO_OK;
}

static inline stereo_status out_of_memory(stereo_error *error) {
    return FAIL(error, STEREO_ERROR_MEMORY, "out of memory; free some, or use smaller images");
}

/* For working memory, which a limit would have kept smaller. */
static inline stereo_status out_of_working_memory(const stereo_config *config,
                                                  stereo_error *error) {
    return FAIL(error, STEREO_ERROR_MEMORY,
                "out of memory for %dx%d images; set a memory limit, or shrink them", config->width,
                config->height);
}

#endif
