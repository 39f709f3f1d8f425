/* The report on one pair that has gone from its files to its outputs. */
#ifndef STEREO_CLI_REPORT_JOB_REPORT_H
#define STEREO_CLI_REPORT_JOB_REPORT_H

#include "options/job_files.h"
#include "report/match_report.h"

typedef struct job_record {
    match_record match;
    stereo_coverage coverage;
    size_t point_count;
    bool diagnosed, compared; /* whether the next two are set */
    stereo_diagnosis diagnosis;
    stereo_difference difference;
    double startup_ms, match_ms, total_ms;
} job_record;

job_record record_job(const match_record *match, const stereo_result *result, double total_ms);

void print_job_summary(const job_files *files, const job_record *record);
void print_job_json(const job_files *files, const job_record *record);

#endif
