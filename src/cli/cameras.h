/* The rig that --calib, or --focal and --baseline, describe. */
#ifndef STEREO_CLI_CAMERAS_H
#define STEREO_CLI_CAMERAS_H

#include <pthread.h>

#include <stereo/geometry.h>

#include "cli/options/options.h"
#include "cli/report/json.h"

/* For images of one size. Lengths are in metres. */
typedef struct camera_pair {
    int width, height;
    stereo_rig *rig;
    stereo_rig_info info;
    const char *format; /* of the files; NULL if there are none */
    int first_camera;   /* in formats that number their cameras, else -1 */
    bool unit_assumed;
    struct camera_pair *next;
} camera_pair;

/* A command's rigs, each made when the first pair of its size comes. Threads may share it. */
typedef struct camera_shelf {
    pthread_mutex_t lock;
    camera_pair *first;
    bool hopeless; /* the files are at fault, whatever the images */
} camera_shelf;

#define CAMERA_SHELF_INITIALIZER                                                                   \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

static inline bool has_cameras(const options *given) {
    return given->calib[0] || given->focal;
}

/* Refuses options that lack another, or contradict it. Reads no file. */
exit_status check_camera_options(const options *given);

/* The rig for the frame's images. It lives until the shelf is emptied. */
exit_status cameras_for(camera_shelf *shelf, const options *given, const stereo_config *config,
                        const stereo_frame *frame, const camera_pair **cameras);

/* Destroy the matchers first. */
void camera_shelf_empty(camera_shelf *shelf);

/* Lines of a summary, and JSON members; none for NULL. */
void print_cameras(const camera_pair *self);
void json_cameras(json_object *object, const camera_pair *self);

#endif
