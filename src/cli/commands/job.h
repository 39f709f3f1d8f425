/* One pair, from its files to its outputs: the whole of the main job, and each step of a batch. */
#ifndef STEREO_CLI_COMMANDS_JOB_H
#define STEREO_CLI_COMMANDS_JOB_H

#include "cli/commands/job_files.h"
#include "cli/map_checks.h"
#include "cli/matching.h"

/* The caller fills in given, files, setup and diagnoses, and zeroes the rest. */
typedef struct match_job {
    const options *given;
    job_files files;
    match_setup setup;
    bool diagnoses;
    stereo_diagnosis diagnosis;
    image_pair pair;
    disparity_map map;
    scene scene;
    stereo_matcher_info info;
    map_counts counts;
    map_difference difference;
    double match_ms, total_ms;
} match_job;

/* Reads, matches, writes and warns. It frees all pixels, and keeps what the reports need. */
exit_status job_run(match_job *job);

/* Reports on a job that is done, in job_report.c. */
void job_print_warnings(const match_job *job);
void job_print_summary(const match_job *job);
void job_print_json(const match_job *job);

#endif
