/* Scoring files, as the options of `stereo eval` ask. */
#ifndef STEREO_CLI_COMMANDS_EVALUATION_H
#define STEREO_CLI_COMMANDS_EVALUATION_H

#include "options/options.h"
#include "report/score_report.h"

/* Needs the job's two paths, and fills in the rest. Unless --clip is given, an `ndisp` other than 0
 * clips the estimate; it is in the truth's pixels. */
exit_status evaluate(const options *given, int ndisp, evaluation *job);

/* Scores every scene that has a truth, and prints a table. */
exit_status evaluate_folders(const options *given, const char *estimates, const char *truths);

#endif
