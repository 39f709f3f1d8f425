#include "cli/scene.h"

#include <stdlib.h>

static exit_status out_of_memory(void) {
    return STOP(EXIT_FAILED, "there is not enough memory for the outputs; use smaller images");
}

static exit_status make_points(scene *self, const stereo_rig *rig, const disparity_map *map) {
    float *points = calloc(disparity_pixels(map), 3 * sizeof *points);
    if (!points)
        return out_of_memory();
    self->points = points;
    stereo_error error;
    stereo_status status =
        stereo_reproject(rig, STEREO_OUTPUT_FIXED16, map->values, 0, NULL, points, &error);
    self->point_count = stereo_result_point_count(
        &(stereo_result){.width = map->width, .height = map->height, .points = points});
    return exit_for(status, &error);
}

static exit_status make_view(scene *self, int view, const camera_pair *cameras, image_pair *pair) {
    const int camera = view ^ cameras->info.camera;
    image *raw = camera ? &pair->right : &pair->left;
    if (raw->sample_bytes == 2)
        image_narrow(raw, pair->bits);
    const bool colour = image_has_colour(raw);
    const int channels = colour ? 3 : 1;
    uint8_t *pixels = malloc(image_pixels(raw) * channels);
    if (!pixels)
        return out_of_memory();
    self->views[view] = (image){.width = raw->width,
                                .height = raw->height,
                                .sample_bytes = 1,
                                .grey = colour ? NULL : pixels,
                                .rgb = colour ? pixels : NULL};
    stereo_error error;
    return exit_for(stereo_rectify(cameras->rig, camera, channels, colour ? raw->rgb : raw->grey, 0,
                                   pixels, 0, &error),
                    &error);
}

exit_status scene_make(scene *self, const options *given, const camera_pair *cameras,
                       image_pair *pair, const disparity_map *map) {
    exit_status status = EXIT_DONE;
    if (given->depth || given->cloud)
        status = make_points(self, cameras->rig, map);
    if (status == EXIT_DONE && (given->cloud || given->rectified_left))
        status = make_view(self, 0, cameras, pair);
    if (status == EXIT_DONE && given->rectified_right)
        status = make_view(self, 1, cameras, pair);
    return status;
}

void scene_free(scene *self) {
    free(self->points);
    self->points = NULL;
    image_free(&self->views[0]);
    image_free(&self->views[1]);
}
