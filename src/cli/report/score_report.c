#include "report/score_report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "report/json.h"
#include "report/text.h"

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

static void json_figures(json_object *object, const figures *found) {
    const stereo_score *score = &found->score;
    json_integer(object, "scored_pixels", (int64_t)score->scored_pixels);
    json_integer(object, "valid_pixels", (int64_t)score->valid_pixels);
    json_number(object, "density_percent", found->density_percent);
    json_number(object, "holes_percent", 100 - found->density_percent);
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++) {
        for (int way = 0; way < STEREO_COUNTING_COUNT; way++) {
            char key[32];
            snprintf(key, sizeof key, "%s_%s", CRITERIA[rule].key, COUNTINGS[way].key);
            json_number(object, key, score->bad_percent[rule][way]);
        }
    }
    json_number(object, "mean_error_valid", score->mean_error_valid);
    json_number(object, "mean_error_filled", score->mean_error_filled);
    json_number(object, "rms_error_valid", score->rms_error_valid);
    json_number(object, "rms_error_filled", score->rms_error_filled);
}

void print_score_json(const char *scene, const evaluation *job) {
    json_object object = {0};
    if (scene)
        json_string(&object, "scene", scene);
    json_string(&object, "estimate", job->estimate.path);
    json_string(&object, "truth", job->truth.path);
    json_integer(&object, "width", job->width);
    json_integer(&object, "height", job->height);
    json_integer(&object, "enlargement", job->found.score.enlargement);
    json_figures(&object, &job->found);
    json_end(&object);
}

void print_average_json(const char *name, int scenes, const figures *found) {
    json_object object = {0};
    json_string(&object, "average", name);
    json_integer(&object, "scenes", scenes);
    json_figures(&object, found);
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

void print_score_summary(const evaluation *job) {
    const figures *found = &job->found;
    const stereo_score *score = &found->score;
    print_field("estimate", "%s (%s)", job->estimate.path, job->estimate.encoding.formula);
    print_field("truth", "%s (%s)", job->truth.path, job->truth.encoding.formula);
    printf("scored    %zu pixels of %dx%d", score->scored_pixels, job->width, job->height);
    if (score->enlargement > 1)
        printf(", with the estimate enlarged %d times", score->enlargement);
    printf("\ndensity   %.2f%% valid, %.2f%% holes\n\n%8s", found->density_percent,
           100 - found->density_percent, "");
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

void print_score_heading(int width) {
    printf("%-*s%9s", width, "scene", "density");
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++)
        printf("%9s", CRITERIA[rule].label);
    printf("%11s%12s\n", "D1 filled", "mean error");
}

static void print_column(int width, double value) {
    if (isfinite(value))
        printf("%*.2f", width, value);
    else
        printf("%*s", width, "-");
}

void print_score_row(int width, const char *name, const figures *found) {
    const stereo_score *score = &found->score;
    put_escaped(name, "", stdout);
    print_column(width - (int)strlen(name) + 9, found->density_percent);
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++)
        print_column(9, score->bad_percent[rule][STEREO_HOLES_WRONG]);
    print_column(11, score->bad_percent[STEREO_BAD_D1][STEREO_HOLES_FILLED]);
    print_column(12, score->mean_error_valid);
    putchar('\n');
}

void print_score_legend(void) {
    puts("\nPercent of the scored pixels. Holes count as wrong, unless they are filled as KITTI\n"
         "ranks. The mean error is in pixels, among the valid ones.");
}
