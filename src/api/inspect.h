/* Looking at a pair before it is matched. */
#ifndef STEREO_API_INSPECT_H
#define STEREO_API_INSPECT_H

#include <stdbool.h>

#include <stereo/stereo.h>

/* stereo_diagnose, for a matcher that may align the rows. A row offset that it will correct then
 * hides no other finding. */
stereo_status diagnose_frame(const stereo_config *config, const stereo_frame *frame,
                             bool aligns_rows, stereo_diagnosis *diagnosis, stereo_error *error);

#endif
