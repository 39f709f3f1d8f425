#include "cli/grey_pair.h"

#include <math.h>
#include <stdlib.h>

#include "cli/report/report.h"
#include "core/error.h"

#define NO_MEMORY "there is not enough memory for the pair; use smaller images"

enum {
    PIXELS_PER_HOT_PIXEL = 500, /* so few may lie above the significant bits, and saturate */
    MIN_ALIGNMENT_SHIFT = 2,    /* views closer in brightness than this differ only in exposure */
    MAX_ALIGNMENT_SHIFT = 8
};

void image_free(image *picture) {
    free(picture->grey);
    free(picture->rgb);
    *picture = (image){0};
}

bool image_has_colour(const image *picture) {
    const uint8_t *rgb = picture->rgb;
    for (size_t i = 0, count = image_rgb_samples(picture); i < count; i += 3)
        if (rgb[i] != rgb[i + 1] || rgb[i] != rgb[i + 2])
            return true;
    return false;
}

static void narrow_samples(void *samples, size_t count, int bits) {
    const uint16_t *wide = samples;
    uint8_t *narrow = samples;
    for (size_t i = 0; i < count; i++) {
        int value = wide[i] >> (bits - 8);
        narrow[i] = (uint8_t)(value < UINT8_MAX ? value : UINT8_MAX);
    }
}

void image_narrow(image *picture, int bits) {
    narrow_samples(picture->grey, image_pixels(picture), bits);
    narrow_samples(picture->rgb, image_rgb_samples(picture), bits);
    picture->sample_bytes = 1;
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

bool image_is_shallow(const uint16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (samples[i] % 257)
            return false;
    return true;
}

static uint32_t sample_at(const void *row, bool wide, int shift, int i) {
    return wide ? ((const uint16_t *)row)[i] >> shift : ((const uint8_t *)row)[i];
}

static void store(const image *view, void *plane, size_t i, uint32_t value) {
    if (view->sample_bytes == 2)
        ((uint16_t *)plane)[i] = (uint16_t)value;
    else
        ((uint8_t *)plane)[i] = (uint8_t)value;
}

static bool convert(const stereo_image *from, bool keep_rgb, image *to) {
    const bool wide = from->sample == STEREO_SAMPLE_UINT16;
    const int channels = from->layout == STEREO_LAYOUT_RGB ? 3 : 1;
    const size_t samples = (size_t)from->width * channels;
    const size_t stride = from->stride ? from->stride : samples << wide;
    bool deep = false;
    for (int y = 0; wide && !deep && y < from->height; y++)
        deep = !image_is_shallow((const void *)((const char *)from->pixels + y * stride), samples);
    *to = (image){.width = from->width, .height = from->height, .sample_bytes = 1 + deep};
    keep_rgb = keep_rgb && channels == 3;
    to->grey = malloc(image_pixels(to) << deep);
    to->rgb = keep_rgb ? malloc(3 * image_pixels(to) << deep) : NULL;
    if (!to->grey || (keep_rgb && !to->rgb))
        return false;
    for (size_t y = 0, at = 0; y < (size_t)to->height; y++) {
        const char *row = (const char *)from->pixels + y * stride;
        for (int x = 0; x < to->width; x++, at++) {
            uint32_t rgb[3];
            for (int c = 0; c < 3; c++) {
                rgb[c] = sample_at(row, wide, deep ? 0 : 8, x * channels + c % channels);
                if (keep_rgb)
                    store(to, to->rgb, 3 * at + c, rgb[c]);
            }
            store(to, to->grey, at, (9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + 16384) >> 15);
        }
    }
    return true;
}

static bool take_pair(stereo_pair *loaded, bool keep_rgb, image_pair *pair, stereo_error *error) {
    *pair = (image_pair){0};
    const bool done = loaded &&
                      ((convert(loaded->left, keep_rgb, &pair->left) &&
                        convert(loaded->right, keep_rgb, &pair->right)) ||
                       FAIL(error, false, NO_MEMORY)) &&
                      settle_bits(pair, error);
    stereo_pair_free(loaded);
    if (!done)
        pair_free(pair);
    return done;
}

bool pair_read(const char *left, const char *right, bool keep_rgb, image_pair *pair,
               stereo_error *error) {
    stereo_pair *loaded;
    if (right)
        stereo_pair_load(left, right, &WARNINGS, &loaded, error);
    else
        stereo_pair_load_packed(left, STEREO_PACKING_SIDE_BY_SIDE, &WARNINGS, &loaded, error);
    return take_pair(loaded, keep_rgb, pair, error);
}

bool synthesize_pair(int width, int height, int min_disparity, int disparities, image_pair *pair) {
    stereo_pair *made;
    stereo_pair_synthesize(width, height, min_disparity, disparities, &made, NULL);
    return take_pair(made, false, pair, NULL);
}
