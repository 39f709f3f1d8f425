/* The files that matching one pair reads and writes. */
#ifndef STEREO_CLI_OPTIONS_JOB_FILES_H
#define STEREO_CLI_OPTIONS_JOB_FILES_H

#include <stereo/io.h>

#include "options/options.h"

#define OUTPUT_COUNT (STEREO_FILE_DEPTH_PICTURE + 1)

typedef struct job_files {
    const char *left, *right;          /* the same file if it holds both views */
    stereo_file outputs[OUTPUT_COUNT]; /* by kind; the path is NULL where none is wanted */
} job_files;

/* The operands before OUT. */
static inline int input_count(const options *given) {
    return given->side_by_side || given->cross_eyed || given->over_under || given->mpo ? 1 : 2;
}

/* Whether the name ends in .mpo, in any case. */
bool is_mpo_name(const char *path);

/* How a single input holds both views. */
stereo_packing packing_of(const options *given, const char *path);

/* From the operands LEFT RIGHT OUT, or PAIR OUT, and the options. */
job_files job_files_named(const options *given, const char *const *operands);

/* Refuses unknown endings, outputs that would replace another file of the job, and places that
 * cannot be written. */
exit_status check_outputs(const options *given, const job_files *files);

#endif
