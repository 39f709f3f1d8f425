/* The scenes of the Middlebury, ETH3D and KITTI benchmarks, in folders as they are downloaded. */
#ifndef STEREO_CLI_COMMANDS_DATA_SET_H
#define STEREO_CLI_COMMANDS_DATA_SET_H

#include <limits.h>
#include <stdbool.h>

#include "report/report.h"

typedef enum benchmark {
    BENCHMARK_NONE, /* a folder of maps */
    BENCHMARK_MIDDLEBURY,
    BENCHMARK_ETH3D,
    BENCHMARK_KITTI
} benchmark;

/* The left image, the truth and the mask are empty if the download lacks them. */
typedef struct scene {
    benchmark origin;
    char name[PATH_MAX];   /* such as trainingQ/Teddy, or training/000007_10 */
    char result[PATH_MAX]; /* where the benchmark wants the map, without the ending */
    char left[PATH_MAX], right[PATH_MAX], truth[PATH_MAX], mask[PATH_MAX];
    int ndisp;  /* Middlebury's bound on the disparities, or 0 */
    bool isint; /* its truth is in whole pixels */
} scene;

typedef struct data_set {
    scene *scenes; /* in natural order */
    int count;
} data_set;

/* Looks in the folder and a few levels below it. Finding no scene is no failure. Free set->scenes
 * whatever the result. */
exit_status data_set_find(data_set *set, const char *folder);

/* Adds a scene for each file in the folder that may be a map, as its truth. */
exit_status data_set_add_maps(data_set *set, const char *folder);

/* Finds FOLDER/STEM with any ending that a map may have; else the path is empty. */
bool find_map(char path[PATH_MAX], const char *folder, const char *stem);

bool is_folder(const char *path);

#endif
