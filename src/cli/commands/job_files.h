/* The files that matching one pair reads and writes. */
#ifndef STEREO_CLI_COMMANDS_JOB_FILES_H
#define STEREO_CLI_COMMANDS_JOB_FILES_H

#include "cli/options/options.h"
#include "cli/scene.h"

typedef enum job_output {
    OUTPUT_MAP,
    OUTPUT_PREVIEW,
    OUTPUT_CONFIDENCE,
    OUTPUT_DEPTH,
    OUTPUT_CLOUD,
    OUTPUT_RECTIFIED_LEFT,
    OUTPUT_RECTIFIED_RIGHT,
    OUTPUT_COUNT
} job_output;

typedef struct job_files {
    const char *left, *right;          /* the same file with --side-by-side */
    const char *calibration[2];        /* NULL where not given */
    const char *outputs[OUTPUT_COUNT]; /* NULL where not wanted */
} job_files;

/* From the operands LEFT RIGHT OUT, or PAIR OUT, and the options. */
job_files job_files_named(const options *given, const char *const *operands);

/* The ending of this output's files in a batch, or NULL if --format decides. */
const char *output_batch_ending(job_output output);

/* Refuses unknown endings, and outputs that would replace another file of the job. */
exit_status check_output_names(const job_files *files);

/* Also refuses places that cannot be written. */
exit_status check_outputs(const job_files *files);

typedef struct job_results {
    const disparity_map *map;
    const scene *scene;
    const stereo_params *params;
} job_results;

/* Renames none of the outputs until all are written. */
exit_status write_outputs(const job_files *files, job_results results);

#endif
