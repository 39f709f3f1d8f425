/* stereo_score_map: prepares copies of both maps as the benchmarks do, and counts their errors. */
#include <math.h>

#include "core/integer.h"
#include "io/arguments.h"
#include "io/draw/error_picture.h"
#include "io/log.h"
#include "io/maps/metrics.h"

enum {
    MAX_ENLARGEMENT = 4
};

typedef struct evaluation {
    stereo_score_options options;
    stereo_image estimate, truth, mask; /* as given */
    int enlargement;
} evaluation;

static stereo_status accept_image(const char *name, const stereo_image *given, bool is_map,
                                  stereo_image *image, stereo_error *error) {
    if (accept_struct(name, given, image, sizeof *image, error))
        return STEREO_ERROR_ARGUMENT;
    if (!image->pixels || image->width < 1 || image->height < 1 ||
        !size_within_limits((uint64_t)image->width, (uint64_t)image->height) ||
        (image->stride && image->stride < image_row_bytes(image)))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the %s needs pixels, a size within the limits, and a stride that holds a row",
                    name);
    if (is_map && (image->sample != STEREO_SAMPLE_FLOAT || image->layout != STEREO_LAYOUT_GREY))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the %s must hold one channel of floats", name);
    return STEREO_OK;
}

static stereo_status accept_options(const stereo_score_options *given,
                                    stereo_score_options *options, stereo_error *error) {
    if (given && accept_struct("stereo_score_options", given, options, sizeof *options, error))
        return STEREO_ERROR_ARGUMENT;
    options->estimate_name = options->estimate_name ? options->estimate_name : "the estimate";
    options->truth_name = options->truth_name ? options->truth_name : "the truth";
    options->mask_name = options->mask_name ? options->mask_name : "given";
    const stereo_file picture = {STEREO_FILE_ERROR_PICTURE, options->error_picture};
    return stereo_check_names(&picture, 1, NULL, 0, error);
}

/* Middlebury scores half- and quarter-size maps against the full-size truth. As in a downscale, the
 * sides are rounded down. 0 if no factor fits. */
static int enlargement_between(const stereo_image *small, const stereo_image *large) {
    for (int factor = 1; factor <= MAX_ENLARGEMENT; factor *= 2)
        if (small->width == large->width / factor && small->height == large->height / factor)
            return factor;
    return 0;
}

static stereo_status check_sizes(evaluation *job, stereo_error *error) {
    const stereo_image *small = &job->estimate, *large = &job->truth, *mask = &job->mask;
    job->enlargement = enlargement_between(small, large);
    if (!job->enlargement)
        return FAIL(error, STEREO_ERROR_SIZE,
                    "the sizes differ: %s is %dx%d and %s is %dx%d; give the estimate, then a "
                    "truth of 1, 2 or 4 times its size",
                    job->options.estimate_name, small->width, small->height,
                    job->options.truth_name, large->width, large->height);
    if (mask->pixels && (mask->width != large->width || mask->height != large->height))
        return FAIL(error, STEREO_ERROR_SIZE,
                    "the sizes differ: the mask %s is %dx%d and the truth is %dx%d; give the "
                    "truth's own mask",
                    job->options.mask_name, mask->width, mask->height, large->width, large->height);
    return STEREO_OK;
}

/* By the top 8 bits. Floats come from an 8-bit TIFF with a no-data value. */
static bool is_full(stereo_sample sample, const void *row, int index) {
    if (sample == STEREO_SAMPLE_FLOAT)
        return ((const float *)row)[index] >= UINT8_MAX;
    return (sample == STEREO_SAMPLE_UINT8 ? ((const uint8_t *)row)[index]
                                          : ((const uint16_t *)row)[index] >> 8) == UINT8_MAX;
}

/* Alpha is ignored. */
static bool is_white(const stereo_image *mask, int x, int y) {
    const int channels = image_channels(mask), first = x * channels;
    const void *row = image_row(mask, y);
    for (int i = first; i < first + (channels == 1 ? 1 : 3); i++)
        if (!is_full(mask->sample, row, i))
            return false;
    return true;
}

static float adjust_estimate(const evaluation *job, float value) {
    if (!isfinite(value))
        return INFINITY;
    if (job->options.clip)
        value = fminf(fmaxf(value, 0), (float)job->options.clip_at);
    value *= (float)job->enlargement;
    return job->options.round ? roundf(value) : value;
}

/* The columns and rows that rounding left over repeat the estimate's last. */
static void prepare_maps(const evaluation *job, stereo_image *estimate, stereo_image *truth) {
    const int last_x = job->estimate.width - 1, last_y = job->estimate.height - 1;
    for (int y = 0; y < truth->height; y++) {
        const float *given_estimate =
            image_row(&job->estimate, min_int(y / job->enlargement, last_y));
        const float *given_truth = image_row(&job->truth, y);
        float *found = image_row(estimate, y), *expected = image_row(truth, y);
        for (int x = 0; x < truth->width; x++) {
            const bool scored =
                isfinite(given_truth[x]) && (!job->mask.pixels || is_white(&job->mask, x, y));
            found[x] = adjust_estimate(job, given_estimate[min_int(x / job->enlargement, last_x)]);
            expected[x] = scored ? given_truth[x] : INFINITY;
        }
    }
}

static double percent(size_t part, size_t whole) {
    return 100.0 * (double)part / (double)whole;
}

static stereo_score summarise(const error_counts *found, const error_counts *filled) {
    const size_t scored = found->valid + found->holes;
    /* A hole that filling leaves has no error to add, and must not make the mean look better. */
    const double valid = (double)found->valid, all = filled->holes ? NAN : (double)filled->valid;
    stereo_score score = {.scored_pixels = scored,
                          .valid_pixels = found->valid,
                          .mean_error_valid = found->errors / valid,
                          .mean_error_filled = filled->errors / all,
                          .rms_error_valid = sqrt(found->squared_errors / valid),
                          .rms_error_filled = sqrt(filled->squared_errors / all)};
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++) {
        double *bad = score.bad_percent[rule];
        bad[STEREO_HOLES_APART] = percent(found->wrong[rule], scored);
        bad[STEREO_HOLES_WRONG] = percent(found->wrong[rule] + found->holes, scored);
        bad[STEREO_HOLES_LEFT_OUT] = percent(found->wrong[rule], found->valid);
        bad[STEREO_HOLES_FILLED] = percent(filled->wrong[rule] + filled->holes, scored);
    }
    return score;
}

/* `estimate` and `truth` are room for the prepared maps. */
static stereo_status evaluate(const evaluation *job, stereo_image *estimate, stereo_image *truth,
                              const stereo_log *log, stereo_score *score, stereo_error *error) {
    const stereo_score_options *options = &job->options;
    prepare_maps(job, estimate, truth);
    const error_counts found = count_errors(estimate, truth);
    if (!found.valid && !found.holes)
        return FAIL(error, STEREO_ERROR_READ, "there is nothing to score: %s has no valid pixel%s",
                    options->truth_name,
                    options->mask ? " where the mask is 255; make the mask white there"
                                  : "; check that it is the truth");
    if (maps_are_opposed(estimate, truth))
        log_warning(log,
                    "%s falls where %s rises, so one of them may hold depth, or disparity with the "
                    "other sign; give two disparity maps",
                    options->estimate_name, options->truth_name);
    const stereo_status status =
        options->error_picture ? error_picture_save(options->error_picture, estimate, truth, error)
                               : STEREO_OK;
    if (status)
        return status;
    fill_holes_as_kitti(estimate);
    const error_counts filled = count_errors(estimate, truth);
    stereo_score full = summarise(&found, &filled);
    full.enlargement = job->enlargement;
    return_struct(&full, sizeof full, score);
    return STEREO_OK;
}

stereo_status stereo_score_map(const stereo_image *estimate, const stereo_image *truth,
                               const stereo_score_options *options, const stereo_log *log,
                               stereo_score *score, stereo_error *error) {
    evaluation job = {0};
    if (check_struct("stereo_score", score, error) ||
        accept_options(options, &job.options, error) ||
        accept_image("estimate", estimate, true, &job.estimate, error) ||
        accept_image("truth", truth, true, &job.truth, error) ||
        (job.options.mask && accept_image("mask", job.options.mask, false, &job.mask, error)))
        return STEREO_ERROR_ARGUMENT;
    if (check_sizes(&job, error))
        return STEREO_ERROR_SIZE;
    stereo_image *maps[2];
    for (int i = 0; i < 2; i++)
        maps[i] = image_create(job.truth.width, job.truth.height, STEREO_LAYOUT_GREY,
                               STEREO_SAMPLE_FLOAT);
    const stereo_status status = maps[0] && maps[1]
                                     ? evaluate(&job, maps[0], maps[1], log, score, error)
                                     : out_of_memory(error);
    stereo_image_free(maps[0]);
    stereo_image_free(maps[1]);
    return status;
}
