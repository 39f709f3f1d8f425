/* One pair, from its files to its outputs: the whole of the main job, and each step of a batch. */
#ifndef STEREO_CLI_COMMANDS_JOB_H
#define STEREO_CLI_COMMANDS_JOB_H

#include "commands/session.h"
#include "report/job_report.h"

/* Reads, matches, writes and warns. The record is filled in if the job is done. */
exit_status run_job(session *shared, const job_files *files, bool diagnose, job_record *record);

#endif
