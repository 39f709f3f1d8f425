/* Looking at a pair before it is matched. */
#ifndef STEREO_API_INSPECT_H
#define STEREO_API_INSPECT_H

#include <stdbool.h>

#include "core/arena.h"
#include "features/grey_pair.h"

/* The pair as it is matched. Deep images are narrowed, and raw ones rectified, into `memory`. */
stereo_status matched_views(const stereo_config *given_config, const stereo_frame *given_frame,
                            arena *memory, grey_pair *pair, stereo_error *error);

/* stereo_diagnose, for a matcher that may align the rows. A row offset that it will correct then
 * hides no other finding. */
stereo_status diagnose_frame(const stereo_config *config, const stereo_frame *frame,
                             bool aligns_rows, stereo_diagnosis *diagnosis, stereo_error *error);

#endif
