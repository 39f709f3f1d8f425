#include "io/image/pair.h"

#include <pthread.h>
#include <stdlib.h>

#include "io/arguments.h"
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
    job->status = stereo_image_load(job->path, &log, &job->image, &job->error);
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

stereo_status stereo_pair_load(const char *left, const char *right, const stereo_log *log,
                               stereo_pair **pair, stereo_error *error) {
    if (!pair)
        return missing_argument("place for the pair", error);
    *pair = NULL;
    view_job views[2] = {{.path = left}, {.path = right}};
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

/* Narrows the image to its left half. Returns a view of the right half, or NULL. */
static stereo_image *split_side_by_side(stereo_image *image) {
    image->stride = image_row_bytes(image);
    image->width /= 2;
    stereo_image *right = malloc(sizeof *right);
    if (right) {
        *right = *image;
        right->pixels = (const uint8_t *)image->pixels + image_row_bytes(image);
    }
    return right;
}

stereo_status stereo_pair_load_packed(const char *path, stereo_packing packing,
                                      const stereo_log *log, stereo_pair **pair,
                                      stereo_error *error) {
    if (!pair)
        return missing_argument("place for the pair", error);
    *pair = NULL;
    if (packing != STEREO_PACKING_SIDE_BY_SIDE)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "there is no packing %d; use a stereo_packing",
                    (int)packing);
    stereo_image *whole;
    const stereo_status status = stereo_image_load(path, log, &whole, error);
    if (status)
        return status;
    const int width = whole->width;
    if (width % 2 == 0)
        return pair_adopt(whole, split_side_by_side(whole), pair, error);
    stereo_image_free(whole);
    return FAIL(error, STEREO_ERROR_READ,
                "%s is %d pixels wide, an odd number, so it has no two equal halves; crop it", path,
                width);
}
