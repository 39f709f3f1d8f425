#include "cli/report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fprintf(stderr, "stereo: %s: ", kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}
