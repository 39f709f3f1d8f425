#include "cli/commands/pair_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/output.h"

#define NO_MEMORY "there is not enough memory to list the files; split the folders"

char *path_in(const char *folder, const char *name, const char *ending) {
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path;
    return asprintf(&path, "%s%s%s%s%s", folder, slash, name, ending ? "." : "",
                    ending ? ending : "") < 0
               ? NULL
               : path;
}

static int is_image(const struct dirent *entry) {
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                          ".bmp", ".pgm", ".ppm",  ".pnm"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (path_has_ending(entry->d_name, endings[i]))
            return entry->d_name[0] != '.' && entry->d_type != DT_DIR;
    return false;
}

static bool add_file(pair_list *list, int side, const char *name) {
    listed_file *file = &list->files[list->file_count++];
    *file = (listed_file){.path = path_in(list->folders[side], name, NULL),
                          .stem = strndup(name, (size_t)(strrchr(name, '.') - name)),
                          .side = side};
    return file->path && file->stem;
}

static exit_status add_folder(pair_list *list, int side) {
    const char *folder = list->folders[side];
    struct dirent **entries;
    int count = scandir(folder, &entries, is_image, NULL);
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
        return STOP(EXIT_FAILED,
                    "%s has no PNG, JPEG, TIFF, BMP, PGM or PPM file; name the folder that holds "
                    "the images themselves",
                    folder);
    return added ? EXIT_DONE : STOP(EXIT_FAILED, NO_MEMORY);
}

static int compare_files(const void *first, const void *second) {
    const listed_file *a = first, *b = second;
    int order = strverscmp(a->stem, b->stem);
    return order ? order : a->side != b->side ? a->side - b->side : strcmp(a->path, b->path);
}

exit_status pair_list_read(pair_list *list, const char *const *folders, int folder_count) {
    *list = (pair_list){.folders = folders, .folder_count = folder_count};
    if (add_folder(list, 0) != EXIT_DONE || (folder_count > 1 && add_folder(list, 1) != EXIT_DONE))
        return EXIT_FAILED;
    qsort(list->files, list->file_count, sizeof *list->files, compare_files);
    list->starts = calloc(list->file_count + 1, sizeof *list->starts);
    if (!list->starts)
        return STOP(EXIT_FAILED, NO_MEMORY);
    for (int i = 0; i < list->file_count; i++)
        if (i == 0 || strcmp(list->files[i].stem, list->files[i - 1].stem) != 0)
            list->starts[list->count++] = i;
    list->starts[list->count] = list->file_count;
    return EXIT_DONE;
}

exit_status pair_list_paths(const pair_list *list, int index, const char **left,
                            const char **right) {
    const listed_file *first = &list->files[list->starts[index]];
    const listed_file *last = &list->files[list->starts[index + 1] - 1];
    for (const listed_file *file = first; file < last; file++)
        if (file[0].side == file[1].side)
            return STOP(EXIT_FAILED, "%s and %s differ only in their endings; move one away",
                        file[0].path, file[1].path);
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
    }
    free(list->files);
    free(list->starts);
}
