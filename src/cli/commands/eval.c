/* stereo eval: scores a disparity map against the truth. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/error_picture.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "cli/score.h"
#include "core/error.h"

enum {
    SCORED = 255 /* in a mask */
};

typedef struct evaluation {
    const options *given;
    disparity_source estimate_source, truth_source;
    float_map estimate, truth;
    int enlargement;
    tally as_found, filled;
} evaluation;

/* The ways to count wrong pixels, which differ in what they make of holes. */
typedef enum counting {
    HOLES_APART,
    HOLES_WRONG,
    VALID_ONLY,
    HOLES_FILLED,
    COUNTING_COUNT
} counting;

typedef struct naming {
    const char *label, *key;
} naming;

static const naming CRITERIA[CRITERION_COUNT] = {{"bad-0.5", "bad_0_5"},
                                                 {"bad-1", "bad_1"},
                                                 {"bad-2", "bad_2"},
                                                 {"bad-4", "bad_4"},
                                                 {"D1", "d1"}};
static const naming COUNTINGS[COUNTING_COUNT] = {{"wrong", "wrong"},
                                                 {"with holes", "total"},
                                                 {"among valid", "valid"},
                                                 {"holes filled", "filled"}};

static size_t scored_pixels(const evaluation *job) {
    return job->as_found.valid + job->as_found.holes;
}

static double percent_of_scored(const evaluation *job, size_t pixels) {
    return 100.0 * (double)pixels / (double)scored_pixels(job);
}

/* This and the mean errors are not a number where there is nothing to take the mean of. */
static double percent_wrong(const evaluation *job, criterion rule, counting way) {
    const tally *counts = way == HOLES_FILLED ? &job->filled : &job->as_found;
    if (way == VALID_ONLY)
        return 100.0 * (double)counts->wrong[rule] / (double)counts->valid;
    return percent_of_scored(job, counts->wrong[rule] + (way == HOLES_APART ? 0 : counts->holes));
}

static double mean_error(const tally *counts) {
    return counts->errors / (double)counts->valid;
}

static double rms_error(const tally *counts) {
    return sqrt(counts->squared_errors / (double)counts->valid);
}

/* A hole that filling leaves has no error to add, and must not make the mean look better. */
static double once_filled(const evaluation *job, double (*mean)(const tally *)) {
    return job->filled.holes ? NAN : mean(&job->filled);
}

static void print_json(const evaluation *job) {
    json_object object = {0};
    json_string(&object, "estimate", job->estimate_source.path);
    json_string(&object, "truth", job->truth_source.path);
    json_integer(&object, "width", job->truth.width);
    json_integer(&object, "height", job->truth.height);
    json_integer(&object, "enlargement", job->enlargement);
    json_integer(&object, "scored_pixels", (int64_t)scored_pixels(job));
    json_integer(&object, "valid_pixels", (int64_t)job->as_found.valid);
    json_number(&object, "density_percent", percent_of_scored(job, job->as_found.valid));
    json_number(&object, "holes_percent", percent_of_scored(job, job->as_found.holes));
    for (criterion rule = 0; rule < CRITERION_COUNT; rule++) {
        for (counting way = 0; way < COUNTING_COUNT; way++) {
            char key[32];
            snprintf(key, sizeof key, "%s_%s", CRITERIA[rule].key, COUNTINGS[way].key);
            json_number(&object, key, percent_wrong(job, rule, way));
        }
    }
    json_number(&object, "mean_error_valid", mean_error(&job->as_found));
    json_number(&object, "mean_error_filled", once_filled(job, mean_error));
    json_number(&object, "rms_error_valid", rms_error(&job->as_found));
    json_number(&object, "rms_error_filled", once_filled(job, rms_error));
    json_end(&object);
}

static void print_cell(double value, const char *unit) {
    if (isfinite(value))
        printf("%11.2f%-3s", value, unit);
    else
        printf("%11s%3s", "-", "");
}

static void print_mean(const evaluation *job, const char *label, double (*mean)(const tally *)) {
    printf("\n%-38s", label);
    print_cell(mean(&job->as_found), " px");
    print_cell(once_filled(job, mean), " px");
}

static void print_table(const evaluation *job) {
    print_field("estimate", "%s (%s)", job->estimate_source.path, job->estimate_source.formula);
    print_field("truth", "%s (%s)", job->truth_source.path, job->truth_source.formula);
    printf("scored    %zu pixels of %dx%d", scored_pixels(job), job->truth.width,
           job->truth.height);
    if (job->enlargement > 1)
        printf(", with the estimate enlarged %d times", job->enlargement);
    printf("\ndensity   %.2f%% valid, %.2f%% holes\n\n%8s",
           percent_of_scored(job, job->as_found.valid), percent_of_scored(job, job->as_found.holes),
           "");
    for (counting way = 0; way < COUNTING_COUNT; way++)
        printf("%14s", COUNTINGS[way].label);
    for (criterion rule = 0; rule < CRITERION_COUNT; rule++) {
        printf("\n%-10s", CRITERIA[rule].label);
        for (counting way = 0; way < COUNTING_COUNT; way++)
            print_cell(percent_wrong(job, rule, way), "%");
    }
    print_mean(job, "mean error", mean_error);
    print_mean(job, "RMS error", rms_error);
    putchar('\n');
}

static bool apply_mask(const char *path, float_map *truth, stereo_error *error) {
    image mask;
    if (!image_read(path, IMAGE_GREY, &mask, error))
        return false;
    if (mask.sample_bytes == 2)
        image_narrow(&mask, 16);
    bool fits = (mask.width == truth->width && mask.height == truth->height) ||
                FAIL(error, false,
                     "the sizes differ: the mask %s is %dx%d and the truth is %dx%d; give the "
                     "truth's own mask",
                     path, mask.width, mask.height, truth->width, truth->height);
    for (size_t i = 0; fits && i < image_pixels(&mask); i++)
        if (((const uint8_t *)mask.grey)[i] != SCORED)
            truth->values[i] = INFINITY;
    image_free(&mask);
    return fits;
}

/* Middlebury scores half- and quarter-size maps against the full-size truth. */
static bool fit_to_truth(evaluation *job, stereo_error *error) {
    const float_map *small = &job->estimate, *large = &job->truth;
    int factor = job->enlargement = large->width / small->width;
    if ((factor != 1 && factor != 2 && factor != 4) || small->width * factor != large->width ||
        small->height * factor != large->height)
        return FAIL(error, false,
                    "the sizes differ: %s is %dx%d and %s is %dx%d; give the estimate, then a "
                    "truth of 1, 2 or 4 times its size",
                    job->estimate_source.path, small->width, small->height, job->truth_source.path,
                    large->width, large->height);
    return factor == 1 || enlarge_map(&job->estimate, factor) ||
           FAIL(error, false, "there is not enough memory for the maps; use smaller ones");
}

static bool write_picture(const evaluation *job, stereo_error *error) {
    output_file file;
    bool done = output_open(&file, job->given->error_picture, error) &&
                error_picture_write(&file, &job->estimate, &job->truth, error) &&
                output_close(&file, error) && output_publish(&file, error);
    output_release(&file);
    return done;
}

static bool evaluate(evaluation *job, stereo_error *error) {
    const options *given = job->given;
    if ((given->error_picture && !output_probe(given->error_picture, error)) ||
        !disparity_read(&job->estimate_source, &job->estimate, error) ||
        !disparity_read(&job->truth_source, &job->truth, error) || !fit_to_truth(job, error) ||
        (given->mask && !apply_mask(given->mask, &job->truth, error)))
        return false;
    if (given->clip != UNSET)
        clip_map(&job->estimate, given->clip * job->enlargement);
    if (given->round)
        round_map(&job->estimate);
    job->as_found = tally_errors(&job->estimate, &job->truth);
    if (!scored_pixels(job))
        return FAIL(error, false, "there is nothing to score: %s has no valid pixel%s",
                    job->truth_source.path,
                    given->mask ? " where the mask is 255; make the mask white there"
                                : "; check that it is the truth");
    if (given->error_picture && !write_picture(job, error))
        return false;
    fill_holes_as_kitti(&job->estimate);
    job->filled = tally_errors(&job->estimate, &job->truth);
    return true;
}

static exit_status check_picture_name(const options *given, const char *const *operands) {
    const char *path = given->error_picture;
    if (paths_collide(path, operands[0]) || paths_collide(path, operands[1]) ||
        (given->mask && paths_collide(path, given->mask)))
        return STOP(EXIT_USAGE, "the error picture %s is also an input; give it another name",
                    path);
    if (!preview_format_known(path))
        return STOP(EXIT_USAGE,
                    "cannot tell the format of the error picture %s; end its name in .png or .jpg",
                    path);
    return EXIT_DONE;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 2)
        return STOP(EXIT_USAGE, "eval takes 2 file names, ESTIMATE and TRUTH, but got %d",
                    operand_count);
    if (given->error_picture && check_picture_name(given, operands) != EXIT_DONE)
        return EXIT_USAGE;
    evaluation job = {.given = given,
                      .estimate_source = {.path = operands[0],
                                          .scale = given_or(given->estimate_scale, 0),
                                          .scale_option = "--estimate-scale"},
                      .truth_source = {.path = operands[1],
                                       .scale = given_or(given->truth_scale, 0),
                                       .scale_option = "--truth-scale"}};
    stereo_error error;
    bool done = evaluate(&job, &error);
    if (done)
        (given->json ? print_json : print_table)(&job);
    free(job.estimate.values);
    free(job.truth.values);
    return done ? EXIT_DONE : STOP(EXIT_FAILED, "%s", error.message);
}

const command EVAL_COMMAND = {
    .name = "eval",
    .operands = "ESTIMATE TRUTH",
    .purpose = "score a map against the truth",
    .details = "The maps are PFM, float TIFF, or scaled PNG or PGM with 0 for invalid.\n"
               "bad-N is an error over N pixels, and D1 one over both 3 pixels and 5%.\n"
               "  wrong         of all scored pixels, holes apart (Middlebury's bad)\n"
               "  with holes    holes count as wrong (Middlebury's totbad)\n"
               "  among valid   holes are left out\n"
               "  holes filled  from the background, as KITTI ranks\n"
               "\n"
               "Examples:\n"
               "  stereo eval out.pfm disp0GT.pfm --mask mask0nocc.png\n"
               "  stereo eval out.png disp_occ_0/000000_10.png --error-picture errors.png\n"
               "  stereo eval out.pfm truedisp.pgm --truth-scale 16\n",
    .option_groups = GROUP_GENERAL | GROUP_EVAL,
    .run = run,
};
