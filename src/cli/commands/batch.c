/* stereo batch: the main job for every pair in two folders, several pairs at a time. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/batch_files.h"
#include "commands/batch_links.h"
#include "commands/batch_scenes.h"
#include "commands/command.h"
#include "commands/job.h"
#include "commands/pair_list.h"
#include "commands/work_queue.h"
#include "options/matching_options.h"
#include "report/clock.h"
#include "report/progress.h"
#include "report/text.h"

typedef struct task {
    job_files files;
    job_record record;
    exit_status status;
    bool skipped;
} task;

typedef struct batch {
    const options *given;
    session session;
    job_files folders;
    data_set benchmark; /* empty for folders of images */
    pair_list list;
    batch_links links;
    int first_pair, pair_step, task_count; /* this shard's share of the list */
    task tasks[WORK_WINDOW];
    bool diagnoses;

    int matched, skipped, failed;
    int guessed;         /* the matched pairs whose bit depth was guessed */
    int shrunk;          /* those matched at a reduced scale */
    match_record latest; /* of those matched */
    exit_status status;
} batch;

static exit_status run_scene(batch *self, const scene *wanted, task *current) {
    const stereo_file *outputs = current->files.outputs;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i].path && create_folder_of(outputs[i].path) != EXIT_DONE)
            return EXIT_FAILED;
    const exit_status status =
        run_job(&self->session, &current->files, self->diagnoses, &current->record);
    return status == EXIT_DONE ? write_runtime(wanted, outputs[STEREO_FILE_DISPARITY].path,
                                               current->record.match_ms)
                               : status;
}

static exit_status do_pair(batch *self, int pair, task *current) {
    job_files *files = &current->files;
    if (pair_list_paths(&self->list, pair, &files->left, &files->right) != EXIT_DONE ||
        batch_links_check(&self->links, pair) != EXIT_DONE)
        return EXIT_FAILED;
    if (!name_outputs(self->given, &self->folders, pair_list_stem(&self->list, pair), files))
        return STOP(EXIT_FAILED, "there is not enough memory; use fewer --threads");
    current->skipped = self->given->resume && outputs_exist(files);
    if (current->skipped)
        return EXIT_DONE;
    const exit_status status =
        self->benchmark.count ? run_scene(self, &self->benchmark.scenes[pair], current)
                              : run_job(&self->session, files, self->diagnoses, &current->record);
    return status == EXIT_DONE ? report_difference(&current->record.difference) : status;
}

static void do_task(void *user, int number) {
    batch *self = user;
    const int pair = self->first_pair + number * self->pair_step;
    task *current = &self->tasks[number % WORK_WINDOW];
    *current = (task){0};
    report_about(pair_list_stem(&self->list, pair));
    current->status = do_pair(self, pair, current);
    report_about(NULL);
}

static void show_progress(const batch *self, int concluded) {
    char label[64];
    snprintf(label, sizeof label, "%d of %d pairs", concluded, self->task_count);
    /* Skipped pairs take no time, and would spoil the forecast. */
    progress_draw((double)(concluded - self->skipped) / (double)(self->task_count - self->skipped),
                  label);
}

static bool must_stop(const batch *self) {
    return self->session.fatal || ferror(stdout);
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
        self->guessed += current->record.match.bits_guessed;
        self->shrunk += current->record.match.params.match_scale > 1;
        self->latest = current->record.match;
        if (self->given->json) {
            progress_erase();
            print_job_json(&current->files, &current->record);
            current->status = worse_of(current->status, flush_report());
        }
    }
    if (!current->skipped)
        show_progress(self, number + 1);
    self->status = worse_of(self->status, current->status);
    free_output_names(&current->files);
    return !must_stop(self);
}

static bool conclude_until_a_match(void *user, int number) {
    return conclude_task(user, number) && !((batch *)user)->matched;
}

/* Pairs go one at a time until one is matched. So a wrong device is reported once, not by every
 * thread, and the first matched pair is the one that is diagnosed. */
static void do_tasks(batch *self) {
    work_plan plan = {0, self->task_count, 1, do_task, conclude_until_a_match, self};
    self->diagnoses = given_or(self->given->diagnose, true);
    plan.first = work_through(&plan);
    self->diagnoses = given_or(self->given->diagnose, false);
    plan.threads = given_or(self->given->threads, 0);
    plan.conclude = conclude_task;
    if (!must_stop(self))
        work_through(&plan);
    progress_erase();
}

static void print_summary(const batch *self, double total_ms) {
    printf("pairs     %d matched, %d skipped as done, %d failed\n", self->matched, self->skipped,
           self->failed);
    if (!self->matched)
        return;
    if (self->guessed)
        print_field("bit depth",
                    "guessed for %d of the pairs, each on its own; --input-bits overrides it",
                    self->guessed);
    const bool varies = self->latest.range_estimated;
    if (varies)
        puts("range     estimated for each pair");
    else
        print_range(&self->latest);
    if (!self->latest.scale_chosen)
        print_scale(&self->latest);
    else if (self->shrunk)
        print_field("scale",
                    "reduced for %d of the pairs (little fine detail; --match-scale overrides it)",
                    self->shrunk);
    print_setup(&self->latest);
    printf("time      %.1f s, %.1f pairs a second\n", total_ms / 1000,
           1000 * (double)self->matched / total_ms);
    const char *format = output_ending(self->given, STEREO_FILE_DISPARITY);
    const stereo_encoding encoding =
        encoding_of(STEREO_FILE_DISPARITY, format, varies ? NULL : &self->latest.params);
    print_field("output", "%s (%s%s)", self->folders.outputs[STEREO_FILE_DISPARITY].path,
                encoding.formula,
                varies && encoding.scale > 1 ? ", unless a file's text chunk says otherwise" : "");
}

/* Pairs are dealt out in turn. Shard 0 is shard N, so that counting may start at 0 or at 1. */
static void take_shard(batch *self, shard part) {
    int step = self->pair_step = part.count ? part.count : 1;
    self->first_pair = (part.index + step - 1) % step;
    self->task_count = (self->list.count + step - 1 - self->first_pair) / step;
}

static exit_status run_batch(batch *self, const char *const *operands) {
    double start = clock_ms();
    const stereo_config config = config_from_options(self->given);
    stereo_params params;
    exit_status status = check_matching_options(self->given, &params);
    if (status == EXIT_DONE)
        status = session_open(&self->session, self->given, &params, &config, NULL, true);
    if (status == EXIT_DONE)
        status = self->benchmark.count ? list_scene_pairs(&self->benchmark, &self->list)
                                       : pair_list_read(&self->list, operands,
                                                        input_count(self->given), self->given->mpo);
    if (status == EXIT_DONE)
        status = prepare_folders(self->given, &self->folders);
    if (status == EXIT_DONE)
        status = batch_links_find(&self->links, self->given, &self->folders, &self->list);
    if (status != EXIT_DONE)
        return status;
    warn_of_ignored_for_pairs(self->given, &params);
    signal(SIGPIPE, SIG_IGN); /* which would leave temporary files behind */
    take_shard(self, self->given->shard);
    do_tasks(self);
    if (!self->given->json)
        print_summary(self, clock_ms() - start);
    int missing = self->task_count - self->matched - self->skipped;
    if (missing)
        return STOP(self->status ? self->status : EXIT_FAILED,
                    "%d of %d pairs are not done; fix that, then add --resume", missing,
                    self->task_count);
    return self->status;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    const int inputs = input_count(given);
    const bool has_one_folder = operand_count == 2 && inputs == 2;
    if (operand_count != inputs + 1 && !has_one_folder)
        return STOP(EXIT_USAGE,
                    "expected %d folders but got %d; "
                    "usage: stereo batch [options] LEFT_DIR RIGHT_DIR OUT_DIR, or --side-by-side "
                    "PAIR_DIR OUT_DIR, or BENCHMARK_DIR OUT_DIR",
                    inputs + 1, operand_count);
    batch *self = calloc(1, sizeof *self);
    if (!self)
        return STOP(EXIT_FAILED, "there is not enough memory to start; free some");
    options chosen = *given;
    self->given = &chosen;
    chosen.mpo = has_one_folder && holds_mpo_files(operands[0]);
    const bool is_benchmark = has_one_folder && !chosen.mpo;
    /* A benchmark's own folder may take the results, whose names differ from the images'. */
    const char *const without_inputs[] = {NULL, NULL, operands[1]};
    self->folders = job_files_named(&chosen, is_benchmark ? without_inputs : operands);
    exit_status status =
        is_benchmark ? find_batch_scenes(&self->benchmark, operands[0], &chosen) : EXIT_DONE;
    if (status == EXIT_DONE)
        status = run_batch(self, operands);
    free(self->benchmark.scenes);
    session_close(&self->session);
    batch_links_free(&self->links);
    pair_list_free(&self->list);
    free(self);
    return status;
}

const command BATCH_COMMAND = {
    .name = "batch",
    .operands = "LEFT_DIR RIGHT_DIR OUT_DIR",
    .purpose = "match the pairs in two folders",
    .details = "Images of the same name make a pair, as do left7.png and right7.png, and each\n"
               "gets the result that it would get alone. Options for further outputs name\n"
               "folders, which are created. A bad or unpaired file is reported, the rest go on,\n"
               "and the exit status is 1.\n"
               "One folder in place of two is a Middlebury, ETH3D or KITTI download. The maps\n"
               "are then laid out as that benchmark accepts them. It may also hold MPO files.\n"
               "\n"
               "Examples:\n"
               "  stereo batch left right maps --disparities 128 --preview colours\n"
               "  stereo batch --side-by-side pairs maps --format pfm --resume\n"
               "  stereo batch MiddEval3/trainingQ results --method sgm --preset dense\n"
               "  parallel stereo batch left right maps --shard {}/2 --device {} ::: 0 1\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_ONE_PAIR | GROUP_BATCH,
    .run = run,
};
