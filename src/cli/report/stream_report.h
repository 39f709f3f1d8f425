/* The reports of a video: for each frame, and at the end. */
#ifndef STEREO_CLI_REPORT_STREAM_REPORT_H
#define STEREO_CLI_REPORT_STREAM_REPORT_H

#include <stereo/video.h>

#include "report/match_report.h"

/* Where a frame stood in the input. */
typedef struct frame_stamp {
    int64_t number;    /* from 1 */
    double seconds;    /* from the first frame, by the header's rate; NaN without one */
    double arrival_ms; /* when it had been read */
    char tags[STEREO_MAX_VIDEO_LINE];
} frame_stamp;

typedef struct stream_record {
    match_record match; /* of the latest frame */
    int64_t frames, dropped;
    double start_ms; /* when the first frame was matched, so set-up does not count */
} stream_record;

/* What goes to standard output. */
stereo_file_kind stream_file_kind(const options *given);

/* Warns if the frame's finding is not that of the frame before. */
void warn_of_change(const frame_stamp *stamp, const stereo_result *result);

/* Writes and flushes the JSON line of a frame that is in the record. */
exit_status write_frame_status(FILE *file, const stream_record *record, const frame_stamp *stamp,
                               const stereo_result *result);

void print_stream_report(const options *given, const stream_record *record);

#endif
