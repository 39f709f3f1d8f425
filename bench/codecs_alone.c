/* A batch without the matching, for batch_rate.sh: on every core, it decodes each pair and encodes
 * the reference's map, made beforehand. The folders repeat their first DISTINCT pairs. Prints the
 * milliseconds taken.
 * usage: codecs_alone [options] LEFT_DIR RIGHT_DIR OUT_DIR DISTINCT */
#include <stdio.h>
#include <stdlib.h>

#include "commands/pair_list.h"
#include "commands/session.h"
#include "commands/work_queue.h"
#include "options/matching_options.h"
#include "report/clock.h"

static options given;
static command_line line;
static pair_list list;
static session reference;
static const stereo_result **maps;
static int distinct;

static stereo_pair *decode(int index) {
    const char *left, *right;
    stereo_pair *pair;
    stereo_error error;
    if (pair_list_paths(&list, index, &left, &right) ||
        exit_for(stereo_pair_load(left, right, NULL, &pair, &error), &error))
        exit(EXIT_FAILED);
    return pair;
}

static void make_map(void *user, int index) {
    (void)user;
    stereo_pair *pair = decode(index);
    const loaded_calibration *calibration;
    if (session_calibrate(&reference, pair, &calibration) ||
        session_process(&reference, pair, &maps[index]))
        exit(EXIT_FAILED);
    stereo_pair_free(pair);
}

static void transcode(void *user, int index) {
    (void)user;
    stereo_pair *pair = decode(index);
    char *path = path_in(line.operands[2], pair_list_stem(&list, index), ".png");
    stereo_error error;
    if (stereo_result_save(maps[index % distinct], STEREO_FILE_DISPARITY, path, NULL, &error))
        exit(STOP(EXIT_FAILED, "%s", error.message));
    free(path);
    stereo_pair_free(pair);
}

static bool go_on(void *user, int index) {
    (void)user, (void)index;
    return true;
}

int main(int argc, char **argv) {
    if (parse_command_line(option_table(), argc, argv, &given, &line) || line.operand_count != 4 ||
        pair_list_read(&list, line.operands, 2, false) || (distinct = atoi(line.operands[3])) < 1 ||
        distinct > list.count || !(maps = calloc((size_t)distinct, sizeof(stereo_result *))))
        return STOP(EXIT_USAGE,
                    "usage: codecs_alone [options] LEFT_DIR RIGHT_DIR OUT_DIR DISTINCT");
    const stereo_config config = reference_config(&given);
    stereo_params params;
    if (check_matching_options(&given, &params) ||
        session_open(&reference, &given, &params, &config, NULL, false))
        return EXIT_USAGE;
    int threads = given_or(given.threads, 0);
    work_through(&(work_plan){0, distinct, threads, make_map, go_on, NULL});
    double start = clock_ms();
    work_through(&(work_plan){0, list.count, threads, transcode, go_on, NULL});
    printf("%.0f\n", clock_ms() - start);
    return EXIT_DONE;
}
