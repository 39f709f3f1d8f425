/* The files that matching one pair reads and writes. */
#ifndef STEREO_CLI_JOB_FILES_H
#define STEREO_CLI_JOB_FILES_H

#include "cli/report.h"
#include "io/disparity_file.h"

typedef enum job_output {
    OUTPUT_MAP,
    OUTPUT_PREVIEW,
    OUTPUT_COUNT
} job_output;

typedef struct job_files {
    const char *left, *right;          /* the same file with --side-by-side */
    const char *outputs[OUTPUT_COUNT]; /* NULL where not wanted */
} job_files;

/* Refuses unknown endings, outputs that would replace another file of the job, and places that
 * cannot be written. */
exit_status check_outputs(const job_files *files);

/* Renames none of the outputs until all are written. */
exit_status write_outputs(const job_files *files, const disparity_map *map);

#endif
