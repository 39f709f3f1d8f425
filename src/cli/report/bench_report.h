/* What stereo bench prints: a Markdown table between a description of the machine and the
 * parameters, or JSON in which each line stands alone. */
#ifndef STEREO_CLI_REPORT_BENCH_REPORT_H
#define STEREO_CLI_REPORT_BENCH_REPORT_H

#include <stereo/timing.h>

#include "report/machine.h"
#include "report/match_report.h"

typedef struct measurement {
    stereo_timing timing;
    stereo_difference difference;
} measurement;

typedef struct bench_result {
    match_record match;
    stereo_config config;
    int device_index; /* -1 without OpenCL; then `device` is zeroed */
    stereo_device_info device;
    measurement host;     /* from host memory to host memory */
    measurement resident; /* images and result on the device; on the CPU, the same as host */
    stereo_timing reference;
    double valid_percent;
} bench_result;

static inline bool is_verified(const bench_result *result) {
    return !result->host.difference.pixels && !result->resident.difference.pixels;
}

typedef struct bench_report {
    bool as_json;
    bool lists_devices; /* which loads their drivers */
    bool synthetic;     /* the pairs are not the user's */
    machine machine;
    int rows;
    char parameters[8192]; /* a line for each distinct set in the rows so far */
} bench_report;

void print_result(bench_report *self, const bench_result *result);

/* Lists the parameters under the table, if there is one. */
void end_table(const bench_report *self);

/* Says what tuning has saved. */
void print_winner(const bench_report *self, const bench_result *winner);

#endif
