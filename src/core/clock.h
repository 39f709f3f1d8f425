#ifndef STEREO_CORE_CLOCK_H
#define STEREO_CORE_CLOCK_H

#include <time.h>

/* Wall-clock milliseconds from an arbitrary start. */
static inline double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
