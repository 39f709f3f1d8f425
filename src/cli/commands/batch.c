/* stereo batch: the main job for every pair in two folders, several pairs at a time. */
#include <signal.h>
#include <stdlib.h>

#include "cli/commands/batch_files.h"
#include "cli/commands/batch_links.h"
#include "cli/commands/command.h"
#include "cli/commands/job.h"
#include "cli/commands/pair_list.h"
#include "cli/commands/work_queue.h"
#include "cli/report/progress.h"
#include "cli/report/text.h"
#include "core/clock.h"

typedef struct task {
    match_job job;
    exit_status status;
    bool skipped;
} task;

typedef struct batch {
    const options *given;
    match_setup setup;
    matcher_pool pool;
    camera_shelf shelf;
    job_files folders;
    pair_list list;
    batch_links links;
    int first_pair, pair_step, task_count; /* this shard's share of the list */
    task tasks[WORK_WINDOW];
    bool diagnoses;

    int matched, skipped, failed;
    match_job latest; /* of those matched */
    exit_status status;
} batch;

static void do_task(void *user, int number) {
    batch *self = user;
    int pair = self->first_pair + number * self->pair_step;
    const char *stem = pair_list_stem(&self->list, pair);
    task *current = &self->tasks[number % WORK_WINDOW];
    *current =
        (task){.job = {.given = self->given, .diagnoses = self->diagnoses, .setup = self->setup}};
    job_files *files = &current->job.files;
    report_about(stem);
    current->status = pair_list_paths(&self->list, pair, &files->left, &files->right);
    if (current->status == EXIT_DONE)
        current->status = batch_links_check(&self->links, pair);
    if (current->status == EXIT_DONE && !name_outputs(self->given, &self->folders, stem, files))
        current->status = STOP(EXIT_FAILED, "there is not enough memory; use fewer --threads");
    current->skipped = current->status == EXIT_DONE && self->given->resume && outputs_exist(files);
    if (current->status == EXIT_DONE && !current->skipped)
        current->status = job_run(&current->job);
    if (current->status == EXIT_DONE)
        current->status = report_difference(&current->job.difference);
    report_about(NULL);
}

static void show_progress(const batch *self, int concluded) {
    char label[64];
    snprintf(label, sizeof label, "%d of %d pairs", concluded, self->task_count);
    /* Skipped pairs take no time, and would spoil the forecast. */
    progress_draw((double)(concluded - self->skipped) / (double)(self->task_count - self->skipped),
                  label);
}

static bool is_hopeless(const batch *self) {
    return self->pool.hopeless || self->shelf.hopeless || ferror(stdout);
}

static bool conclude_task(void *user, int number) {
    batch *self = user;
    task *current = &self->tasks[number % WORK_WINDOW];
    if (current->skipped) {
        self->skipped++;
    } else if (current->status == EXIT_FAILED || current->status == EXIT_USAGE) {
        self->failed++;
    } else {
        self->matched++;
        self->latest = current->job;
        if (self->given->json) {
            progress_erase();
            job_print_json(&current->job);
            current->status = worse_of(current->status, flush_report());
        }
    }
    if (!current->skipped)
        show_progress(self, number + 1);
    self->status = worse_of(self->status, current->status);
    free_output_names(&current->job.files);
    return !is_hopeless(self);
}

static bool conclude_until_a_match(void *user, int number) {
    return conclude_task(user, number) && !((batch *)user)->matched;
}

/* One pair goes ahead alone, so that a wrong device is reported once and not by every thread. */
static void do_tasks(batch *self) {
    work_plan plan = {0, self->task_count, 1, do_task, conclude_until_a_match, self};
    self->diagnoses = given_or(self->given->diagnose, true);
    plan.first = work_through(&plan);
    self->diagnoses = given_or(self->given->diagnose, false);
    plan.threads = self->setup.config.threads;
    plan.conclude = conclude_task;
    if (!is_hopeless(self))
        work_through(&plan);
    progress_erase();
}

static void print_summary(const batch *self, double total_ms) {
    printf("pairs     %d matched, %d skipped as done, %d failed\n", self->matched, self->skipped,
           self->failed);
    if (!self->matched)
        return;
    bool varies = range_is_estimated(self->given);
    if (varies)
        puts("range     estimated for each pair");
    else
        print_range(self->given, &self->latest.setup);
    print_setup(&self->latest.setup, &self->latest.info);
    printf("time      %.1f s, %.1f pairs a second\n", total_ms / 1000,
           1000 * (double)self->matched / total_ms);
    bool is_png = given_or(self->given->format, FORMAT_PNG) == FORMAT_PNG;
    stereo_encoding encoding =
        disparity_encoding(is_png ? ".png" : ".pfm", varies ? NULL : &self->latest.setup.params);
    print_field("output", "%s (%s%s)", self->folders.outputs[OUTPUT_MAP], encoding.formula,
                is_png && varies ? ", unless a file's text chunk says otherwise" : "");
}

/* Pairs are dealt out in turn. Shard 0 is shard N, so that counting may start at 0 or at 1. */
static void take_shard(batch *self, shard part) {
    int step = self->pair_step = part.count ? part.count : 1;
    self->first_pair = (part.index + step - 1) % step;
    self->task_count = (self->list.count + step - 1 - self->first_pair) / step;
}

static exit_status run_batch(batch *self, const char *const *operands, int inputs) {
    double start = now_ms();
    exit_status status = setup_from_options(self->given, &self->setup);
    if (status == EXIT_DONE)
        status = pair_list_read(&self->list, operands, inputs);
    if (status == EXIT_DONE)
        status = prepare_folders(self->given, &self->folders);
    if (status == EXIT_DONE)
        status = batch_links_find(&self->links, self->given, &self->folders, &self->list);
    if (status != EXIT_DONE)
        return status;
    self->setup.pool = &self->pool;
    self->setup.shelf = &self->shelf;
    signal(SIGPIPE, SIG_IGN); /* which would leave temporary files behind */
    take_shard(self, self->given->shard);
    do_tasks(self);
    if (!self->given->json)
        print_summary(self, now_ms() - start);
    int missing = self->task_count - self->matched - self->skipped;
    if (missing)
        return STOP(self->status ? self->status : EXIT_FAILED,
                    "%d of %d pairs are not done; mend that, then add --resume", missing,
                    self->task_count);
    return self->status;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    int inputs = given->side_by_side ? 1 : 2;
    if (operand_count != inputs + 1)
        return STOP(EXIT_USAGE,
                    "expected %d folders but got %d; "
                    "usage: stereo batch [options] LEFT_DIR RIGHT_DIR OUT_DIR, or --side-by-side "
                    "PAIR_DIR OUT_DIR",
                    inputs + 1, operand_count);
    batch *self = calloc(1, sizeof *self);
    if (!self)
        return STOP(EXIT_FAILED, "there is not enough memory to start; free some");
    self->given = given;
    self->pool = (matcher_pool)MATCHER_POOL_INITIALIZER;
    self->shelf = (camera_shelf)CAMERA_SHELF_INITIALIZER;
    self->folders = job_files_named(given, operands);
    exit_status status = run_batch(self, operands, inputs);
    matcher_pool_empty(&self->pool);
    camera_shelf_empty(&self->shelf);
    batch_links_free(&self->links);
    pair_list_free(&self->list);
    free(self);
    return status;
}

const command BATCH_COMMAND = {
    .name = "batch",
    .operands = "LEFT_DIR RIGHT_DIR OUT_DIR",
    .purpose = "match the pairs in two folders",
    .details = "Images of the same name make a pair, and each gets the result that it would get\n"
               "alone. Options for further outputs name folders, which are created. A bad or\n"
               "unpaired file is reported, the rest go on, and the exit status is 1.\n"
               "\n"
               "Examples:\n"
               "  stereo batch left right maps --disparities 128 --preview colours\n"
               "  stereo batch --side-by-side pairs maps --format pfm --resume\n"
               "  parallel stereo batch left right maps --shard {}/2 --device {} ::: 0 1\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_ONE_PAIR | GROUP_BATCH,
    .run = run,
};
