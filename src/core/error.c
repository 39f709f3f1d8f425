#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void describe_failure(stereo_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it misses va_start in a file that is built twice */
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
