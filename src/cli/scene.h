/* What a rig makes of a matched pair: points in space, and the rectified images. */
#ifndef STEREO_CLI_SCENE_H
#define STEREO_CLI_SCENE_H

#include "cli/cameras.h"
#include "cli/grey_pair.h"

/* Only what the options' outputs need is filled in. */
typedef struct scene {
    float *points;
    size_t point_count;
    image views[2]; /* left and right; each has RGB or grey, not both */
} scene;

static inline bool scene_needs_colour(const options *given) {
    return given->cloud || given->rectified_left || given->rectified_right;
}

/* Narrows the pair's images. Call scene_free whatever the result. */
exit_status scene_make(scene *self, const options *given, const camera_pair *cameras,
                       image_pair *pair, const disparity_map *map);

/* Keeps the counts. */
void scene_free(scene *self);

#endif
