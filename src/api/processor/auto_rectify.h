/* The `rectify` parameter: a rig that is fitted to the pair itself. */
#ifndef STEREO_API_PROCESSOR_AUTO_RECTIFY_H
#define STEREO_API_PROCESSOR_AUTO_RECTIFY_H

#include "api/processor/buffer.h"
#include "features/misalignment.h"
#include "geometry/warp_rig.h"

/* What a video's frames have shown so far. It starts zeroed, and a pair alone has its own. */
typedef struct rectifier {
    const stereo_rig *calibrated; /* the rig that is corrected, or NULL */
    correction in_use;
    stereo_rig *rig; /* made from that; NULL if there is none yet */
    bool has_estimate, has_complained;
    int frames_to_check;
} rectifier;

/* One job's share of it. Starts zeroed, and keeps its memory for the next pair. */
typedef struct fitted_rig {
    const stereo_rig *rig;
    bool lacks_cameras;
    warped_view view; /* if so */
    reusable_buffer scratch;
} fitted_rig;

typedef struct rectify_request {
    const stereo_frame *frame;
    stereo_rectangle window; /* of the frame's images, without a calibration */
    bool video;
} rectify_request;

/* Replaces config->rig, which is the calibration's or NULL. Only a pair that is alone and has no
 * calibration is refused; others go on as they were, with a notice. */
stereo_status rectifier_fit(rectifier *self, const rectify_request *request, stereo_config *config,
                            fitted_rig *fitted, stereo_error *error);

/* Leaves it zeroed. */
void rectifier_free(rectifier *self);

/* Moves a packed plane of results, or NULL, to the left image's own pixels. Fails only for lack of
 * memory. */
bool fitted_rig_unwarp(fitted_rig *self, void *plane, size_t sample_bytes);

void fitted_rig_free(fitted_rig *self);

#endif
