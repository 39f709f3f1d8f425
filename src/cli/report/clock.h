#ifndef STEREO_CLI_REPORT_CLOCK_H
#define STEREO_CLI_REPORT_CLOCK_H

#include <time.h>

/* Wall-clock milliseconds from an arbitrary start, for the times in reports. */
static inline double clock_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

#endif
