/* Rigs for the processor, which chooses their view. */
#ifndef STEREO_API_GEOMETRY_H
#define STEREO_API_GEOMETRY_H

#include "geometry/rig.h"

/* As stereo_rig_create. */
stereo_status rig_create(const stereo_calibration *given, view_choice choice, stereo_rig **rig,
                         stereo_error *error);

/* Adds an owner, who calls rig_release; the last one frees the rig. Both take NULL. */
const stereo_rig *rig_share(const stereo_rig *rig);
void rig_release(const stereo_rig *rig);

#endif
