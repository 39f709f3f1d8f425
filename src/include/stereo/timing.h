/* Timing a matcher, and checking the very output that was timed. */
#ifndef STEREO_TIMING_H
#define STEREO_TIMING_H

#include <stereo/stereo.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stereo_timing {
    uint32_t size;
    /* Set these two, or leave them 0. */
    int resident;    /* 1: images and map stay on the device, if the matcher takes device buffers */
    int wanted_runs; /* up to 1000000; default: as many as fit in about 300 ms */

    int runs;
    double median_ms, fastest_ms, slowest_ms;
    double lower_quartile_ms, upper_quartile_ms;
} stereo_timing;

/* Matches the frame's 8-bit images over and over, after a warm-up, in the matcher's own buffers.
 * frame->disparity, and frame->confidence if the config asks for it, hold the expected result and
 * are only read. The queue must be empty. Unless they are resident, each call's buffers come from
 * stereo_matcher_buffer, and so last as long as the matcher. */
STEREO_API stereo_status stereo_matcher_time(stereo_matcher *matcher, const stereo_frame *frame,
                                             stereo_timing *timing, stereo_difference *difference,
                                             stereo_error *error);

#ifdef __cplusplus
}
#endif

#endif
