#include "io/image/pair.h"

#include <pthread.h>
#include <stdlib.h>

#include "io/arguments.h"
#include "io/image/image_file.h"
#include "io/log.h"

/* The caller may change the public part, so the images to free are kept beside it. */
typedef struct owned_pair {
    stereo_pair pair;
    stereo_image *images[2];
} owned_pair;

stereo_status pair_adopt(stereo_image *left, stereo_image *right, stereo_pair **pair,
                         stereo_error *error) {
    owned_pair *self = left && right ? malloc(sizeof *self) : NULL;
    if (!self) {
        stereo_image_free(left);
        stereo_image_free(right);
        return out_of_memory(error);
    }
    *self = (owned_pair){{.size = sizeof self->pair, .left = left, .right = right}, {left, right}};
    *pair = &self->pair;
    return STEREO_OK;
}

void stereo_pair_free(stereo_pair *pair) {
    owned_pair *self = (owned_pair *)pair;
    for (int i = 0; self && i < 2; i++)
        stereo_image_free(self->images[i]);
    free(self);
}

typedef struct view_job {
    const char *path;
    int64_t start;
    stereo_image *image;
    stereo_status status;
    stereo_error error, warning; /* kept for the calling thread */
} view_job;

static void keep_warning(void *user, const char *message) {
    describe_failure(user, "%s", message);
}

static void *load_view(void *argument) {
    view_job *job = argument;
    const stereo_log log = {keep_warning, &job->warning};
    job->status = picture_read_at(job->path, job->start, &log, &job->image, &job->error);
    return NULL;
}

static stereo_status check_views(const view_job views[2], const stereo_log *log,
                                 stereo_error *error) {
    for (int i = 0; i < 2; i++) {
        if (views[i].status)
            return FAIL(error, views[i].status, "%s", views[i].error.message);
        if (*views[i].warning.message)
            log_warning(log, "%s", views[i].warning.message);
    }
    const stereo_image *left = views[0].image, *right = views[1].image;
    if (left->width == right->width && left->height == right->height)
        return STEREO_OK;
    return FAIL(error, STEREO_ERROR_SIZE,
                "the sizes differ: %s is %dx%d and %s is %dx%d; give the two views of one pair",
                views[0].path, left->width, left->height, views[1].path, right->width,
                right->height);
}

stereo_status pair_read(const char *const paths[2], const int64_t starts[2], const stereo_log *log,
                        stereo_pair **pair, stereo_error *error) {
    view_job views[2] = {{.path = paths[0], .start = starts[0]},
                         {.path = paths[1], .start = starts[1]}};
    pthread_t thread;
    const bool threaded = pthread_create(&thread, NULL, load_view, &views[1]) == 0;
    load_view(&views[0]);
    if (threaded)
        pthread_join(thread, NULL);
    else
        load_view(&views[1]);
    const stereo_status status = check_views(views, log, error);
    if (!status)
        return pair_adopt(views[0].image, views[1].image, pair, error);
    stereo_image_free(views[0].image);
    stereo_image_free(views[1].image);
    return status;
}

stereo_status stereo_pair_load(const char *left, const char *right, const stereo_log *log,
                               stereo_pair **pair, stereo_error *error) {
    if (!pair)
        return missing_argument("place for the pair", error);
    *pair = NULL;
    return pair_read((const char *const[]){left, right}, (const int64_t[]){0, 0}, log, pair, error);
}
