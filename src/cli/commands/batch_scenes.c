#include "commands/batch_scenes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The usual range. An estimated one might not fit KITTI's encoding. */
#define KITTI_DISPARITIES "192"

exit_status find_batch_scenes(data_set *set, const char *folder, options *chosen) {
    if (data_set_find(set, folder) != EXIT_DONE)
        return EXIT_FAILED;
    int kept = 0, from_kitti = 0;
    for (int i = 0; i < set->count; i++) {
        if (!*set->scenes[i].left)
            continue;
        from_kitti += set->scenes[i].origin == BENCHMARK_KITTI;
        set->scenes[kept++] = set->scenes[i];
    }
    set->count = kept;
    if (!kept)
        return STOP(EXIT_USAGE,
                    "expected 3 folders but got 2, and %s has no MPO files and no Middlebury, "
                    "ETH3D or KITTI "
                    "scenes; give LEFT_DIR RIGHT_DIR OUT_DIR, or --side-by-side PAIR_DIR OUT_DIR",
                    folder);
    if (from_kitti && from_kitti < kept)
        return STOP(EXIT_USAGE,
                    "%s has scenes of KITTI and of another benchmark, whose formats differ; name "
                    "the folder of one",
                    folder);
    chosen->format = given_or(chosen->format, from_kitti ? FORMAT_PNG : FORMAT_PFM);
    if (from_kitti && !settings_get(&chosen->settings, "disparities"))
        settings_put(&chosen->settings, "disparities", KITTI_DISPARITIES);
    return EXIT_DONE;
}

exit_status list_scene_pairs(const data_set *set, pair_list *list) {
    *list = (pair_list){.folder_count = 2,
                        .files = calloc(2 * (size_t)set->count, sizeof *list->files),
                        .starts = calloc((size_t)set->count + 1, sizeof *list->starts)};
    bool listed = list->files && list->starts;
    for (const scene *pair = set->scenes; listed && list->count < set->count; pair++) {
        for (int side = 0; side < 2; side++) {
            listed_file *file = &list->files[list->file_count++];
            *file = (listed_file){.path = strdup(side ? pair->right : pair->left),
                                  .stem = strdup(pair->result),
                                  .side = side};
            listed = listed && file->path && file->stem;
        }
        list->starts[++list->count] = list->file_count;
    }
    return listed ? EXIT_DONE : STOP(EXIT_FAILED, NO_MEMORY_FOR_LIST);
}

exit_status write_runtime(const scene *matched, const char *map_path, double milliseconds) {
    if (matched->origin == BENCHMARK_KITTI)
        return EXIT_DONE;
    const bool is_eth3d = matched->origin == BENCHMARK_ETH3D;
    const int kept = (int)(strrchr(map_path, is_eth3d ? '.' : '/') - map_path);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", kept, map_path, is_eth3d ? ".txt" : "/timestereo.txt");
    FILE *file = fopen(path, "w");
    const bool printed =
        file && fprintf(file, "%s%.4f\n", is_eth3d ? "runtime " : "", milliseconds / 1000) > 0;
    if (!file || fclose(file) != 0 || !printed)
        return STOP(EXIT_FAILED, "cannot write %s: %s; choose another folder", path,
                    strerror(errno));
    return EXIT_DONE;
}
