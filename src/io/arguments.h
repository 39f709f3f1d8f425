/* Checking what a caller passes to libstereo-io. */
#ifndef STEREO_IO_ARGUMENTS_H
#define STEREO_IO_ARGUMENTS_H

#include "core/error.h"
#include "core/sized_struct.h"

static inline stereo_status missing_argument(const char *name, stereo_error *error) {
    return FAIL(error, STEREO_ERROR_ARGUMENT, "the %s is NULL", name);
}

#endif
