/* A batch without the matching, for batch_rate.sh: on every core, it decodes each pair and encodes
 * the reference's map, made beforehand. The folders repeat their first DISTINCT pairs. Prints the
 * milliseconds taken.
 * usage: codecs_alone [options] LEFT_DIR RIGHT_DIR OUT_DIR DISTINCT */
#include <stdlib.h>

#include "cli/commands/pair_list.h"
#include "cli/commands/work_queue.h"
#include "cli/matching.h"
#include "core/clock.h"

static options given;
static command_line line;
static pair_list list;
static disparity_map *maps;
static int distinct;

static image_pair decode(int index) {
    const char *left, *right;
    image_pair pair;
    stereo_error error;
    if (pair_list_paths(&list, index, &left, &right))
        exit(EXIT_FAILED);
    if (!pair_read(left, right, false, &pair, &error))
        exit(STOP(EXIT_FAILED, "%s", error.message));
    return pair;
}

static void make_map(void *user, int index) {
    (void)user;
    image_pair pair = decode(index);
    match_setup setup;
    if (setup_from_options(&given, &setup) || setup_for_pair(&given, &pair, &setup) ||
        match_reference(&setup, &pair, &maps[index]))
        exit(EXIT_FAILED);
    pair_free(&pair);
}

static void transcode(void *user, int index) {
    (void)user;
    image_pair pair = decode(index);
    char *path = path_in(line.operands[2], pair_list_stem(&list, index), "png");
    const disparity_map *map = &maps[index % distinct];
    const stereo_params params = {.min_disparity = map->lowest,
                                  .disparities = map->highest - map->lowest + 1};
    const stereo_result result = {.width = map->width,
                                  .height = map->height,
                                  .output = STEREO_OUTPUT_FIXED16,
                                  .disparity = map->values,
                                  .params = &params};
    stereo_error error;
    if (stereo_result_save(&result, STEREO_FILE_DISPARITY, path, NULL, &error))
        exit(STOP(EXIT_FAILED, "%s", error.message));
    free(path);
    pair_free(&pair);
}

static bool go_on(void *user, int index) {
    (void)user, (void)index;
    return true;
}

int main(int argc, char **argv) {
    if (parse_command_line(OPTION_TABLE, argc, argv, &given, &line) || line.operand_count != 4 ||
        pair_list_read(&list, line.operands, 2) || (distinct = atoi(line.operands[3])) < 1 ||
        distinct > list.count || !(maps = calloc((size_t)distinct, sizeof *maps)))
        return STOP(EXIT_USAGE,
                    "usage: codecs_alone [options] LEFT_DIR RIGHT_DIR OUT_DIR DISTINCT");
    int threads = given_or(given.threads, 0);
    work_through(&(work_plan){0, distinct, threads, make_map, go_on, NULL});
    double start = now_ms();
    work_through(&(work_plan){0, list.count, threads, transcode, go_on, NULL});
    printf("%.0f\n", now_ms() - start);
    return EXIT_DONE;
}
