#include "commands/pair_list.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <stereo/io.h>

#include "options/job_files.h"

char *path_in(const char *folder, const char *name, const char *ending) {
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path;
    return asprintf(&path, "%s%s%s%s", folder, slash, name, ending) < 0 ? NULL : path;
}

static bool is_visible_file(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR;
}

static int is_image(const struct dirent *entry) {
    return is_visible_file(entry) && stereo_is_image_name(entry->d_name);
}

static int is_array(const struct dirent *entry) {
    return is_visible_file(entry) && fnmatch("*.npy", entry->d_name, FNM_CASEFOLD) == 0;
}

static int is_mpo(const struct dirent *entry) {
    return is_visible_file(entry) && is_mpo_name(entry->d_name);
}

bool holds_mpo_files(const char *folder) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_mpo, NULL);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count > 0;
}

static bool add_file(pair_list *list, int side, const char *name) {
    listed_file *file = &list->files[list->file_count++];
    *file = (listed_file){.path = path_in(list->folders[side], name, ""),
                          .stem = strndup(name, (size_t)(strrchr(name, '.') - name)),
                          .side = side};
    file->key = file->stem ? strdup(file->stem) : NULL;
    return file->path && file->key;
}

static exit_status add_folder(pair_list *list, int side, bool mpo_files) {
    const char *folder = list->folders[side];
    struct dirent **entries;
    int count = scandir(folder, &entries, mpo_files ? is_mpo : is_image, NULL);
    if (count == 0) { /* beside images, arrays are more likely depths or labels */
        free(entries);
        count = scandir(folder, &entries, is_array, NULL);
    }
    if (count < 0)
        return STOP(EXIT_FAILED, "cannot list %s: %s; name a folder of images", folder,
                    strerror(errno));
    listed_file *grown =
        reallocarray(list->files, (size_t)list->file_count + count + 1, sizeof *grown);
    list->files = grown ? grown : list->files;
    bool added = grown != NULL;
    for (int i = 0; i < count; i++) {
        added = added && add_file(list, side, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (count == 0)
        return STOP(EXIT_FAILED, "%s has no PNG, JPEG, TIFF, BMP, PGM, PPM or .npy file; %s",
                    folder,
                    holds_mpo_files(folder)
                        ? "for its MPO files, give only it and the output folder, with no layout"
                        : "name the folder that holds the images themselves");
    return added ? EXIT_DONE : STOP(EXIT_FAILED, NO_MEMORY_FOR_LIST);
}

static int compare_files(const void *first, const void *second) {
    const listed_file *a = first, *b = second;
    int order = strverscmp(a->key, b->key);
    return order ? order : a->side != b->side ? a->side - b->side : strcmp(a->path, b->path);
}

/* Sorts the files and groups them by key. Returns whether any key is in both folders. */
static bool group_files(pair_list *list) {
    qsort(list->files, list->file_count, sizeof *list->files, compare_files);
    bool any_pair = false;
    list->count = 0;
    for (int i = 0; i < list->file_count; i++) {
        if (i == 0 || strcmp(list->files[i].key, list->files[i - 1].key) != 0)
            list->starts[list->count++] = i;
        else
            any_pair |= list->files[i].side != list->files[i - 1].side;
    }
    list->starts[list->count] = list->file_count;
    return any_pair;
}

/* The length of the word for a side that starts at stem[at], or 0. L and R count where they stand
 * alone, as in 7_L, or as capitals after a small letter, as in imageL7. */
static size_t side_word_length(const char *stem, size_t at) {
    const unsigned char *text = (const unsigned char *)stem + at;
    if (strncasecmp(stem + at, "left", strlen("left")) == 0)
        return strlen("left");
    if (strncasecmp(stem + at, "right", strlen("right")) == 0)
        return strlen("right");
    const bool starts_word = at == 0 || !isalpha(text[-1]) || (islower(text[-1]) && isupper(*text));
    return starts_word && strchr("lrLR", *text) && !isalpha(text[1]);
}

static void drop_side_words(listed_file *file) {
    char *key = file->key;
    for (size_t at = 0; file->stem[at];) {
        const size_t length = side_word_length(file->stem, at);
        if (length)
            at += length;
        else
            *key++ = file->stem[at++];
    }
    *key = 0;
}

exit_status pair_list_read(pair_list *list, const char *const *folders, int folder_count,
                           bool mpo_files) {
    *list = (pair_list){.folders = folders, .folder_count = folder_count};
    if (add_folder(list, 0, mpo_files) != EXIT_DONE ||
        (folder_count > 1 && add_folder(list, 1, mpo_files) != EXIT_DONE))
        return EXIT_FAILED;
    list->starts = calloc(list->file_count + 1, sizeof *list->starts);
    if (!list->starts)
        return STOP(EXIT_FAILED, NO_MEMORY_FOR_LIST);
    if (group_files(list) || folder_count == 1)
        return EXIT_DONE;
    for (int i = 0; i < list->file_count; i++)
        drop_side_words(&list->files[i]);
    if (group_files(list))
        return EXIT_DONE;
    return STOP(EXIT_FAILED,
                "no image in %s has a partner in %s; give both views the same name, or names that "
                "differ only in left and right, or L and R",
                folders[0], folders[1]);
}

exit_status pair_list_paths(const pair_list *list, int index, const char **left,
                            const char **right) {
    const listed_file *first = &list->files[list->starts[index]];
    const listed_file *last = &list->files[list->starts[index + 1] - 1];
    for (const listed_file *file = first; file < last; file++)
        if (file[0].side == file[1].side)
            return STOP(EXIT_FAILED, "%s and %s name the same view; move one away", file[0].path,
                        file[1].path);
    if (first == last && list->folder_count > 1)
        return STOP(EXIT_FAILED, "%s has no partner in %s; give both views the same name",
                    first->path, list->folders[1 - first->side]);
    *left = first->path;
    *right = last->path;
    return EXIT_DONE;
}

void pair_list_free(pair_list *list) {
    for (int i = 0; i < list->file_count; i++) {
        free(list->files[i].path);
        free(list->files[i].stem);
        free(list->files[i].key);
    }
    free(list->files);
    free(list->starts);
}
