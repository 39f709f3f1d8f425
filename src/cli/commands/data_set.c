#include "commands/data_set.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* A path that is too long becomes an empty one, which names no file. */
#define PRINT_PATH(path, ...)                                                                      \
    ((void)(snprintf(path, PATH_MAX, __VA_ARGS__) < PATH_MAX || (*(path) = 0)))

enum {
    MAX_DEPTH = 3 /* as of downloads/MiddEval3/trainingQ/Teddy */
};

static const char *const MAP_ENDINGS[] = {".pfm", ".png", ".npy", ".tif", ".tiff", ".pgm"};

/* The truth of all pixels comes first, as it decides the ranking. */
static const struct kitti_layout {
    const char *left, *right, *truths[2], *results;
} KITTI_LAYOUTS[] = {
    {"image_2", "image_3", {"disp_occ_0", "disp_noc_0"}, "disp_0/"}, /* 2015 */
    {"colored_0", "colored_1", {"disp_occ", "disp_noc"}, ""},        /* 2012 */
    {"image_0", "image_1", {"disp_occ", "disp_noc"}, ""},
};

/* A folder during the search. */
typedef struct place {
    data_set *set;
    const char *path;
    const char *prefix; /* its path below the top folder: empty, or with a final slash */
    int depth;
    const struct kitti_layout *kitti;
} place;

typedef exit_status visitor(const place *here, const char *name);

static exit_status search(place here);

bool is_folder(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static bool find_file(char path[PATH_MAX], const char *folder, const char *name) {
    PRINT_PATH(path, "%s/%s", folder, name);
    if (access(path, F_OK) != 0)
        *path = 0;
    return *path;
}

bool find_map(char path[PATH_MAX], const char *folder, const char *stem) {
    for (size_t i = 0; i < COUNT_OF(MAP_ENDINGS); i++) {
        char name[PATH_MAX];
        PRINT_PATH(name, "%s%s", stem, MAP_ENDINGS[i]);
        if (find_file(path, folder, name))
            return true;
    }
    return false;
}

static exit_status add_scene(data_set *set, const scene *found) {
    scene *grown = reallocarray(set->scenes, (size_t)set->count + 1, sizeof *grown);
    if (!grown)
        return STOP(EXIT_FAILED, "there is not enough memory to list the scenes; free some");
    set->scenes = grown;
    grown[set->count++] = *found;
    return EXIT_DONE;
}

static exit_status visit_entries(const place *here, const char *folder, visitor *visit) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return STOP(EXIT_FAILED, "cannot list %s: %s; name a folder that can be read", folder,
                    strerror(errno));
    exit_status status = EXIT_DONE;
    for (int i = 0; i < count; i++) {
        if (status == EXIT_DONE && entries[i]->d_name[0] != '.')
            status = visit(here, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* The number after "KEY=" in a scene's calib.txt, or 0. */
static int read_calib_value(const char *folder, const char *key) {
    char path[PATH_MAX], line[256];
    FILE *file = find_file(path, folder, "calib.txt") ? fopen(path, "r") : NULL;
    long value = 0;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0 && strchr(line, '='))
            value = strtol(strchr(line, '=') + 1, NULL, 10);
    if (file)
        fclose(file);
    return value > 0 && value <= STEREO_MAX_SIDE ? (int)value : 0;
}

static bool find_scene_files(const char *folder, scene *found) {
    find_file(found->left, folder, "im0.png");
    PRINT_PATH(found->right, "%s/im1.png", folder);
    find_file(found->mask, folder, "mask0nocc.png");
    /* The second is the truth's name in Middlebury's data sets, as against its benchmark. */
    if (!find_file(found->truth, folder, "disp0GT.pfm") && *found->left)
        find_file(found->truth, folder, "disp0.pfm");
    return *found->left || *found->truth;
}

/* ETH3D shares Middlebury's layout, but gives the width for ndisp. */
static exit_status add_scene_folder(const place *here, scene *found) {
    char resolved[PATH_MAX];
    const char *own_name = basename(realpath(here->path, resolved) ? resolved : here->path);
    if (*here->prefix)
        PRINT_PATH(found->name, "%.*s", (int)strlen(here->prefix) - 1, here->prefix);
    else
        PRINT_PATH(found->name, "%s", own_name);
    const int ndisp = read_calib_value(here->path, "ndisp");
    if (ndisp && ndisp == read_calib_value(here->path, "width")) {
        found->origin = BENCHMARK_ETH3D;
        PRINT_PATH(found->result, "low_res_two_view/%s", basename(found->name));
    } else {
        found->origin = BENCHMARK_MIDDLEBURY;
        found->ndisp = ndisp;
        found->isint = read_calib_value(here->path, "isint");
        PRINT_PATH(found->result, "%sdisp0stereo", here->prefix);
    }
    return add_scene(here->set, found);
}

/* The other frames are for optical flow. */
static exit_status add_kitti_frame(const place *here, const char *name) {
    const char *tail = strrchr(name, '_');
    if (!tail || strcmp(tail, "_10.png") != 0)
        return EXIT_DONE;
    const struct kitti_layout *layout = here->kitti;
    const int stem_length = (int)(strrchr(name, '.') - name);
    scene found = {.origin = BENCHMARK_KITTI};
    PRINT_PATH(found.name, "%s%.*s", here->prefix, stem_length, name);
    PRINT_PATH(found.result, "%s%s%.*s", here->prefix, layout->results, stem_length, name);
    PRINT_PATH(found.left, "%s/%s/%s", here->path, layout->left, name);
    PRINT_PATH(found.right, "%s/%s/%s", here->path, layout->right, name);
    for (size_t i = 0; !*found.truth && i < COUNT_OF(layout->truths); i++) {
        char relative[PATH_MAX];
        PRINT_PATH(relative, "%s/%s", layout->truths[i], name);
        find_file(found.truth, here->path, relative);
    }
    return add_scene(here->set, &found);
}

static exit_status search_below(const place *here, const char *name) {
    char path[PATH_MAX], prefix[PATH_MAX];
    PRINT_PATH(path, "%s/%s", here->path, name);
    PRINT_PATH(prefix, "%s%s/", here->prefix, name);
    return is_folder(path) ? search((place){here->set, path, prefix, here->depth + 1, NULL})
                           : EXIT_DONE;
}

static exit_status search(place here) {
    scene found = {0};
    if (find_scene_files(here.path, &found))
        return add_scene_folder(&here, &found);
    char images[PATH_MAX];
    for (here.kitti = KITTI_LAYOUTS; here.kitti < KITTI_LAYOUTS + COUNT_OF(KITTI_LAYOUTS);
         here.kitti++)
        if (find_file(images, here.path, here.kitti->left))
            return visit_entries(&here, images, add_kitti_frame);
    return here.depth < MAX_DEPTH ? visit_entries(&here, here.path, search_below) : EXIT_DONE;
}

exit_status data_set_find(data_set *set, const char *folder) {
    *set = (data_set){0};
    return search((place){.set = set, .path = folder, .prefix = ""});
}

static exit_status add_map(const place *here, const char *name) {
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(MAP_ENDINGS); i++) {
        if (strcasecmp(ending, MAP_ENDINGS[i]) != 0)
            continue;
        scene found = {.origin = BENCHMARK_NONE};
        PRINT_PATH(found.name, "%.*s", (int)(ending - name), name);
        PRINT_PATH(found.result, "%s", found.name);
        PRINT_PATH(found.truth, "%s/%s", here->path, name);
        return add_scene(here->set, &found);
    }
    return EXIT_DONE;
}

exit_status data_set_add_maps(data_set *set, const char *folder) {
    return visit_entries(&(place){.set = set, .path = folder}, folder, add_map);
}
