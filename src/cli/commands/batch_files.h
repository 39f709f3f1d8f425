/* Where a batch's outputs go. `folders` is a job_files whose paths are all folders. */
#ifndef STEREO_CLI_COMMANDS_BATCH_FILES_H
#define STEREO_CLI_COMMANDS_BATCH_FILES_H

#include "options/job_files.h"

/* As ".png". */
const char *output_ending(const options *given, stereo_file_kind kind);

/* Refuses folders whose files would mix, then creates those of the outputs. */
exit_status prepare_folders(const options *given, const job_files *folders);

/* Creates the folder that a file is to be in. */
exit_status create_folder_of(const char *path);

/* Sets files->outputs. Fails only for lack of memory; call free_output_names either way. */
bool name_outputs(const options *given, const job_files *folders, const char *stem,
                  job_files *files);
void free_output_names(job_files *files);

bool outputs_exist(const job_files *files);

#endif
