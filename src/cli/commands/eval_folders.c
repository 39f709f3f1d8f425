/* stereo eval ESTIMATES TRUTHS: a row for each scene, then their mean and the pooled figures. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands/batch_files.h"
#include "commands/data_set.h"
#include "commands/evaluation.h"

/* Weighted sums of scores. */
typedef struct score_sum {
    bool pools; /* scenes count by their pixels, not equally */
    double weight, valid_weight, density;
    stereo_score sum;
} score_sum;

typedef struct table {
    const options *given;
    const char *estimates;
    int name_width, scored;
    score_sum mean, pooled;
} table;

/* A scene without valid pixels has no figures among them, and so adds nothing. */
static void accumulate(double *sum, double value, double weight) {
    *sum += weight ? value * weight : 0;
}

static void add_score(score_sum *self, const figures *found) {
    const stereo_score *score = &found->score;
    const double all = self->pools ? (double)score->scored_pixels : 1;
    const double valid = self->pools ? (double)score->valid_pixels : score->valid_pixels > 0;
    const double power = self->pools ? 2 : 1;
    stereo_score *sum = &self->sum;
    self->weight += all;
    self->valid_weight += valid;
    self->density += all * found->density_percent;
    sum->scored_pixels += score->scored_pixels;
    sum->valid_pixels += score->valid_pixels;
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++)
        for (int way = 0; way < STEREO_COUNTING_COUNT; way++)
            accumulate(&sum->bad_percent[rule][way], score->bad_percent[rule][way],
                       way == STEREO_HOLES_LEFT_OUT ? valid : all);
    accumulate(&sum->mean_error_valid, score->mean_error_valid, valid);
    accumulate(&sum->mean_error_filled, score->mean_error_filled, all);
    accumulate(&sum->rms_error_valid, pow(score->rms_error_valid, power), valid);
    accumulate(&sum->rms_error_filled, pow(score->rms_error_filled, power), all);
}

static figures average(const score_sum *self) {
    const double all = self->weight, valid = self->valid_weight, root = self->pools ? 0.5 : 1;
    stereo_score score = self->sum;
    for (int rule = 0; rule < STEREO_CRITERION_COUNT; rule++)
        for (int way = 0; way < STEREO_COUNTING_COUNT; way++)
            score.bad_percent[rule][way] /= way == STEREO_HOLES_LEFT_OUT ? valid : all;
    score.mean_error_valid /= valid;
    score.mean_error_filled /= all;
    score.rms_error_valid = pow(score.rms_error_valid / valid, root);
    score.rms_error_filled = pow(score.rms_error_filled / all, root);
    return (figures){score, self->density / all};
}

static void print_average(const table *self, const char *name, const score_sum *sum) {
    const figures found = average(sum);
    if (self->given->json)
        print_average_json(name, self->scored, &found);
    else
        print_score_row(self->name_width, name, &found);
}

/* Looks where `batch` writes it, and under the scene's name. ETH3D's truth, downloaded on its own,
 * cannot be told from Middlebury's. */
static bool find_estimate(const char *folder, const scene *wanted, char path[PATH_MAX]) {
    const char *own_name = basename(wanted->name);
    const char *const stems[][2] = {{wanted->result, ""},     {wanted->name, ""},
                                    {wanted->name, "/disp0"}, {"low_res_two_view/", own_name},
                                    {"disp_0/", own_name},    {own_name, ""}};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        char stem[2 * PATH_MAX];
        snprintf(stem, sizeof stem, "%s%s", stems[i][0], stems[i][1]);
        if (find_map(path, folder, stem) && !stereo_same_file(path, wanted->truth))
            return true;
    }
    return false;
}

static exit_status score_scene(table *self, const scene *wanted) {
    char estimate[PATH_MAX], picture[2 * PATH_MAX];
    if (!find_estimate(self->estimates, wanted, estimate))
        return STOP(EXIT_FAILED, "%s has no map for it, such as %s.pfm or .png; match that scene",
                    self->estimates, wanted->result);
    options rules = *self->given;
    rules.round |= wanted->isint;
    if (!rules.mask && !rules.all_pixels && *wanted->mask)
        rules.mask = wanted->mask;
    if (rules.error_picture) {
        snprintf(picture, sizeof picture, "%s/%s.png", rules.error_picture, wanted->name);
        rules.error_picture = picture;
        if (create_folder_of(picture) != EXIT_DONE)
            return EXIT_FAILED;
    }
    evaluation job = {.estimate.path = estimate, .truth.path = wanted->truth};
    if (evaluate(&rules, wanted->ndisp, &job) != EXIT_DONE)
        return EXIT_FAILED;
    if (!self->scored++ && !rules.json)
        print_score_heading(self->name_width);
    if (rules.json)
        print_score_json(wanted->name, &job);
    else
        print_score_row(self->name_width, wanted->name, &job.found);
    add_score(&self->mean, &job.found);
    add_score(&self->pooled, &job.found);
    return EXIT_DONE;
}

static exit_status score_scenes(table *self, const data_set *set, const char *truths) {
    int wanted = 0;
    for (int i = 0; i < set->count; i++) {
        const int width = (int)strlen(set->scenes[i].name);
        self->name_width = width > self->name_width ? width : self->name_width;
    }
    for (int i = 0; i < set->count; i++) {
        if (!*set->scenes[i].truth)
            continue;
        wanted++;
        report_about(set->scenes[i].name);
        score_scene(self, &set->scenes[i]);
        report_about(NULL);
    }
    if (!wanted)
        return STOP(EXIT_FAILED,
                    "%s has no truth; name a folder of maps, or a benchmark's training set with "
                    "its ground truth unpacked",
                    truths);
    if (self->scored) {
        print_average(self, "mean", &self->mean);
        print_average(self, "pooled", &self->pooled);
    }
    if (self->scored && !self->given->json)
        print_score_legend();
    if (self->scored < wanted)
        return STOP(EXIT_FAILED, "%d of %d scenes are not scored, and are left out of the mean",
                    wanted - self->scored, wanted);
    return EXIT_DONE;
}

exit_status evaluate_folders(const options *given, const char *estimates, const char *truths) {
    table self = {.given = given,
                  .estimates = estimates,
                  .name_width = (int)strlen("pooled"),
                  .pooled.pools = true};
    data_set set;
    exit_status status = data_set_find(&set, truths);
    if (status == EXIT_DONE && !set.count)
        status = data_set_add_maps(&set, truths);
    if (status == EXIT_DONE)
        status = score_scenes(&self, &set, truths);
    free(set.scenes);
    return status;
}
