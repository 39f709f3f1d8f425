/* stereo eval: scores a disparity map against the truth. */
#include <math.h>
#include <stdio.h>

#include <stereo/score.h>

#include "commands/command.h"
#include "report/json.h"
#include "report/text.h"

typedef struct loaded_map {
    const char *path;
    stereo_image *image;
    stereo_encoding encoding;
} loaded_map;

typedef struct evaluation {
    loaded_map estimate, truth;
    stereo_image *mask;
    stereo_score score;
} evaluation;

typedef struct naming {
    const char *label, *key;
} naming;

static const naming CRITERIA[STEREO_CRITERION_COUNT] = {{"bad-0.5", "bad_0_5"},
                                                        {"bad-1", "bad_1"},
                                                        {"bad-2", "bad_2"},
                                                        {"bad-4", "bad_4"},
                                                        {"D1", "d1"}};
static const naming COUNTINGS[STEREO_COUNTING_COUNT] = {{"wrong", "wrong"},
                                                        {"with holes", "total"},
                                                        {"among valid", "valid"},
                                                        {"holes filled", "filled"}};

static double density_percent(const stereo_score *score) {
    return 100.0 * (double)score->valid_pixels / (double)score->scored_pixels;
}

static double holes_percent(const stereo_score *score) {
    return 100.0 * (double)(score->scored_pixels - score->valid_pixels) /
           (double)score->scored_pixels;
}

static void print_json(const evaluation *job) {
    const stereo_score *score = &job->score;
    json_object object = {0};
    json_string(&object, "estimate", job->estimate.path);
    json_string(&object, "truth", job->truth.path);
    json_integer(&object, "width", job->truth.image->width);
    json_integer(&object, "height", job->truth.image->height);
    json_integer(&object, "enlargement", score->enlargement);
    json_integer(&object, "scored_pixels", (int64_t)score->scored_pixels);
    json_integer(&object, "valid_pixels", (int64_t)score->valid_pixels);
    json_number(&object, "density_percent", density_percent(score));
    json_number(&object, "holes_percent", holes_percent(score));
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++) {
        for (int way = 0; way < STEREO_COUNTING_COUNT; way++) {
            char key[32];
            snprintf(key, sizeof key, "%s_%s", CRITERIA[rule].key, COUNTINGS[way].key);
            json_number(&object, key, score->bad_percent[rule][way]);
        }
    }
    json_number(&object, "mean_error_valid", score->mean_error_valid);
    json_number(&object, "mean_error_filled", score->mean_error_filled);
    json_number(&object, "rms_error_valid", score->rms_error_valid);
    json_number(&object, "rms_error_filled", score->rms_error_filled);
    json_end(&object);
}

static void print_cell(double value, const char *unit) {
    if (isfinite(value))
        printf("%11.2f%-3s", value, unit);
    else
        printf("%11s%3s", "-", "");
}

static void print_mean(const char *label, double valid, double filled) {
    printf("\n%-38s", label);
    print_cell(valid, " px");
    print_cell(filled, " px");
}

static void print_table(const evaluation *job) {
    const stereo_score *score = &job->score;
    print_field("estimate", "%s (%s)", job->estimate.path, job->estimate.encoding.formula);
    print_field("truth", "%s (%s)", job->truth.path, job->truth.encoding.formula);
    printf("scored    %zu pixels of %dx%d", score->scored_pixels, job->truth.image->width,
           job->truth.image->height);
    if (score->enlargement > 1)
        printf(", with the estimate enlarged %d times", score->enlargement);
    printf("\ndensity   %.2f%% valid, %.2f%% holes\n\n%8s", density_percent(score),
           holes_percent(score), "");
    for (int way = 0; way < STEREO_COUNTING_COUNT; way++)
        printf("%14s", COUNTINGS[way].label);
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++) {
        printf("\n%-10s", CRITERIA[rule].label);
        for (int way = 0; way < STEREO_COUNTING_COUNT; way++)
            print_cell(score->bad_percent[rule][way], "%");
    }
    print_mean("mean error", score->mean_error_valid, score->mean_error_filled);
    print_mean("RMS error", score->rms_error_valid, score->rms_error_filled);
    putchar('\n');
}

static stereo_status load_map(const options *given, bool is_truth, loaded_map *map,
                              stereo_error *error) {
    const stereo_map_request request = {
        .size = sizeof request,
        .path = map->path,
        .scale = given_or(is_truth ? given->truth_scale : given->estimate_scale, 0),
        .is_truth = is_truth,
        .zero_unknown = is_truth && given->truth_zero_unknown};
    map->encoding.size = sizeof map->encoding;
    return stereo_map_load(&request, &WARNINGS, &map->image, &map->encoding, error);
}

static stereo_status evaluate(const options *given, evaluation *job, stereo_error *error) {
    const stereo_file picture = {STEREO_FILE_ERROR_PICTURE, given->error_picture};
    const char *const inputs[] = {job->estimate.path, job->truth.path, given->mask};
    stereo_status status = stereo_check_names(&picture, 1, inputs, 3, error);
    if (!status)
        status = stereo_check_writable(&picture, 1, error);
    if (!status)
        status = load_map(given, false, &job->estimate, error);
    if (!status)
        status = load_map(given, true, &job->truth, error);
    if (!status && given->mask)
        status = stereo_image_load(given->mask, &WARNINGS, &job->mask, error);
    if (status)
        return status;
    const stereo_score_options rules = {.size = sizeof rules,
                                        .mask = job->mask,
                                        .clip = given->clip != UNSET,
                                        .clip_at = given->clip,
                                        .round = given->round,
                                        .error_picture = given->error_picture,
                                        .estimate_name = job->estimate.path,
                                        .truth_name = job->truth.path,
                                        .mask_name = given->mask};
    return stereo_score_map(job->estimate.image, job->truth.image, &rules, &WARNINGS, &job->score,
                            error);
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count != 2)
        return STOP(EXIT_USAGE, "eval takes 2 file names, ESTIMATE and TRUTH, but got %d",
                    operand_count);
    evaluation job = {
        .estimate.path = operands[0], .truth.path = operands[1], .score.size = sizeof job.score};
    stereo_error error;
    const stereo_status status = evaluate(given, &job, &error);
    if (!status)
        (given->json ? print_json : print_table)(&job);
    stereo_image_free(job.estimate.image);
    stereo_image_free(job.truth.image);
    stereo_image_free(job.mask);
    return exit_for(status, &error);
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
