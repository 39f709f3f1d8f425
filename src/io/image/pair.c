#include "io/image/pair.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

#define NO_MEMORY "there is not enough memory for the pair; use smaller images"

enum {
    PIXELS_PER_HOT_PIXEL = 500, /* so few may lie above the significant bits, and saturate */
    MIN_ALIGNMENT_SHIFT = 2,    /* views closer in brightness than this differ only in exposure */
    MAX_ALIGNMENT_SHIFT = 8
};

typedef struct view_job {
    const char *path;
    image_content content;
    image *picture;
    bool done;
    stereo_error error;
} view_job;

static void *read_view(void *argument) {
    view_job *job = argument;
    job->done = image_read(job->path, job->content, job->picture, &job->error);
    return NULL;
}

static bool read_views(const char *left_path, const char *right_path, image_content content,
                       image_pair *pair, stereo_error *error) {
    view_job right = {.path = right_path, .content = content, .picture = &pair->right};
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, read_view, &right) == 0;
    bool left_done = image_read(left_path, content, &pair->left, error);
    if (threaded)
        pthread_join(thread, NULL);
    else
        read_view(&right);
    return left_done && (right.done || FAIL(error, false, "%s", right.error.message));
}

static bool widen_samples(void **samples, size_t count) {
    uint16_t *wide = realloc(*samples, count * sizeof *wide);
    if (!wide)
        return false;
    const uint8_t *narrow = (const uint8_t *)wide;
    for (size_t i = count; i-- > 0;)
        wide[i] = (uint16_t)(257 * narrow[i]);
    *samples = wide;
    return true;
}

static bool widen(image *view) {
    if (view->sample_bytes == 2)
        return true;
    view->sample_bytes = 2;
    return widen_samples(&view->grey, image_pixels(view)) &&
           (!view->rgb || widen_samples(&view->rgb, image_rgb_samples(view)));
}

/* The fewest bits, from 8, that hold all samples of the 16-bit views except hot pixels. */
static int significant_bits(const image *const views[], int view_count) {
    size_t needing[17] = {0}, total = 0; /* samples by the bits they need */
    for (int view = 0; view < view_count; view++) {
        const uint16_t *samples = views[view]->grey;
        for (size_t i = 0, count = image_pixels(views[view]); i < count; i++)
            needing[31 - __builtin_clz(2u * samples[i] + 1)]++;
        total += image_pixels(views[view]);
    }
    int bits = 16;
    for (size_t hot = needing[bits]; bits > 8 && hot <= total / PIXELS_PER_HOT_PIXEL;)
        hot += needing[--bits];
    return bits;
}

/* The sum of the samples, with hot pixels saturated. */
static double brightness(const image *view) {
    const uint16_t *samples = view->grey;
    uint32_t ceiling = 1u << significant_bits(&view, 1);
    uint64_t sum = 0;
    for (size_t i = 0, count = image_pixels(view); i < count; i++)
        sum += samples[i] < ceiling ? samples[i] : ceiling;
    return (double)sum;
}

static void brighten(uint16_t *samples, size_t count, int shift) {
    for (size_t i = 0; i < count; i++) {
        uint32_t value = (uint32_t)samples[i] << shift;
        samples[i] = (uint16_t)(value < UINT16_MAX ? value : UINT16_MAX);
    }
}

/* One view may fill the low bits of its samples and the other the high ones. */
static void align_views(image_pair *pair) {
    double left = brightness(&pair->left), right = brightness(&pair->right);
    if (left == 0 || right == 0)
        return;
    int stops = (int)fmin(round(fabs(log2(left / right))), MAX_ALIGNMENT_SHIFT);
    if (stops < MIN_ALIGNMENT_SHIFT)
        return;
    image *darker = left < right ? &pair->left : &pair->right;
    brighten(darker->grey, image_pixels(darker), stops);
    brighten(darker->rgb, image_rgb_samples(darker), stops);
}

void pair_find_bits(image_pair *pair) {
    align_views(pair);
    pair->bits = significant_bits((const image *const[]){&pair->left, &pair->right}, 2);
    if (pair->bits == 8)
        pair_narrow(pair);
}

static bool settle_bits(image_pair *pair, stereo_error *error) {
    pair->bits = 8;
    if (pair->left.sample_bytes == 1 && pair->right.sample_bytes == 1)
        return true;
    if (!widen(&pair->left) || !widen(&pair->right))
        return FAIL(error, false, NO_MEMORY);
    pair_find_bits(pair);
    return true;
}

static bool check_sizes(const char *left_path, const char *right_path, const image_pair *pair,
                        stereo_error *error) {
    const image *left = &pair->left, *right = &pair->right;
    if (left->width == right->width && left->height == right->height)
        return true;
    return FAIL(error, false,
                "the sizes differ: %s is %dx%d and %s is %dx%d; give the two views of one pair",
                left_path, left->width, left->height, right_path, right->width, right->height);
}

bool pair_read(const char *left_path, const char *right_path, image_content content,
               image_pair *pair, stereo_error *error) {
    if (read_views(left_path, right_path, content, pair, error) &&
        check_sizes(left_path, right_path, pair, error) && settle_bits(pair, error))
        return true;
    pair_free(pair);
    return false;
}

/* Packs one half of each row of a plane, which may also be the target. */
static void pack_half(uint8_t *target, const uint8_t *plane, int half, size_t half_bytes,
                      int height) {
    for (size_t y = 0; y < (size_t)height; y++)
        memmove(target + y * half_bytes, plane + (2 * y + (size_t)half) * half_bytes, half_bytes);
}

/* Cuts the right view off pair->left. */
static bool split_views(const char *path, image_pair *pair, stereo_error *error) {
    image *left = &pair->left, *right = &pair->right;
    if (left->width % 2)
        return FAIL(error, false,
                    "%s is %d pixels wide, an odd number, so it has no two equal halves; crop it",
                    path, left->width);
    left->width /= 2;
    size_t row_bytes = (size_t)left->width * (size_t)left->sample_bytes;
    *right = (image){.width = left->width,
                     .height = left->height,
                     .sample_bytes = left->sample_bytes,
                     .grey = malloc(row_bytes * (size_t)left->height),
                     .rgb = left->rgb ? malloc(3 * row_bytes * (size_t)left->height) : NULL};
    if (!right->grey || (left->rgb && !right->rgb))
        return FAIL(error, false, NO_MEMORY);
    pack_half(right->grey, left->grey, 1, row_bytes, left->height);
    pack_half(left->grey, left->grey, 0, row_bytes, left->height);
    if (left->rgb) {
        pack_half(right->rgb, left->rgb, 1, 3 * row_bytes, left->height);
        pack_half(left->rgb, left->rgb, 0, 3 * row_bytes, left->height);
    }
    return true;
}

bool pair_read_side_by_side(const char *path, image_content content, image_pair *pair,
                            stereo_error *error) {
    pair->right = (image){0};
    if (image_read(path, content, &pair->left, error) && split_views(path, pair, error) &&
        settle_bits(pair, error))
        return true;
    pair_free(pair);
    return false;
}

void pair_narrow(image_pair *pair) {
    if (pair->left.sample_bytes == 1)
        return;
    image_narrow(&pair->left, pair->bits);
    image_narrow(&pair->right, pair->bits);
    pair->bits = 8;
}

void pair_free(image_pair *pair) {
    image_free(&pair->left);
    image_free(&pair->right);
}
