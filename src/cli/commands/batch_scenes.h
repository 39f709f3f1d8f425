/* A batch over a benchmark's scenes, with the outputs that the benchmark accepts. */
#ifndef STEREO_CLI_COMMANDS_BATCH_SCENES_H
#define STEREO_CLI_COMMANDS_BATCH_SCENES_H

#include "commands/data_set.h"
#include "commands/pair_list.h"
#include "options/options.h"

/* Keeps the scenes that have images, and gives `chosen` the benchmark's format and range where it
 * has none. Free set->scenes whatever the result. */
exit_status find_batch_scenes(data_set *set, const char *folder, options *chosen);

/* Pair i is scene i, and its stem is the scene's result. */
exit_status list_scene_pairs(const data_set *set, pair_list *list);

/* Middlebury and ETH3D want the time of each scene, in a file beside its map. */
exit_status write_runtime(const scene *matched, const char *map_path, double milliseconds);

#endif
