/* The report at the end of a video. */
#ifndef STEREO_CLI_REPORT_STREAM_REPORT_H
#define STEREO_CLI_REPORT_STREAM_REPORT_H

#include "report/match_report.h"

typedef struct stream_record {
    match_record match; /* of the latest frame */
    int64_t frames;
    double start_ms; /* when the first frame was matched, so set-up does not count */
} stream_record;

void print_stream_report(const options *given, const stream_record *record);

#endif
