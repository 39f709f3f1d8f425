/* Warning of a pair that cannot match well. */
#ifndef STEREO_CLI_DIAGNOSE_H
#define STEREO_CLI_DIAGNOSE_H

#include "cli/matching.h"

/* The pair is as it will be matched, and the setup has its shape. */
exit_status diagnose(const options *given, const match_setup *setup, const image_pair *pair,
                     stereo_diagnosis *diagnosis);

/* The members are null if `diagnosis` is still zeroed. */
void json_diagnosis(json_object *object, const stereo_diagnosis *diagnosis);

#endif
