/* What stereo bench prints: a Markdown table under a description of the machine, or JSON. */
#ifndef STEREO_CLI_REPORT_BENCH_REPORT_H
#define STEREO_CLI_REPORT_BENCH_REPORT_H

#include <stereo/timing.h>

#include "report/match_report.h"

typedef struct measurement {
    stereo_timing timing;
    stereo_difference difference;
} measurement;

typedef struct bench_result {
    match_record match;
    stereo_config config;
    measurement host;     /* from host memory to host memory */
    measurement resident; /* images and result on the device; on the CPU, the same as host */
    double valid_percent;
} bench_result;

static inline bool is_verified(const bench_result *result) {
    return !result->host.difference.pixels && !result->resident.difference.pixels;
}

/* Listing the OpenCL devices loads their drivers. */
void print_table_head(const stereo_params *params, bool with_devices);

void print_result(const bench_result *result, bool as_json);

/* Says what tuning has saved. */
void print_winner(const bench_result *winner, bool as_json);

#endif
