/* Handing a warning to the caller. */
#ifndef STEREO_IO_LOG_H
#define STEREO_IO_LOG_H

#include <stereo/io.h>

void log_warning(const stereo_log *log, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
