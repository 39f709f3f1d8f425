#include "io/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_warning(const stereo_log *log, const char *format, ...) {
    if (!log || !log->warning)
        return;
    stereo_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    log->warning(log->user, text.message);
}
