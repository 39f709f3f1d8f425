#include "commands/batch_links.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/batch_files.h"

enum {
    INPUT = -1,
    MAX_LINK_HOPS = 40
};

/* A file is known by its inode or, until it exists, by its folder's inode and its name. */
typedef struct batch_file {
    dev_t device;
    ino_t inode;
    char *name; /* empty if the file exists */
    char *path;
    int pair; /* whose output it is, or INPUT */
    bool is_link;
    const struct batch_file *replaced;
} batch_file;

/* Rewrites the path of a symbolic link as that of its target. */
static bool follow_link(char path[PATH_MAX]) {
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    const char *slash = strrchr(path, '/');
    const ssize_t kept = length > 0 && target[0] != '/' && slash ? slash + 1 - path : 0;
    if (length <= 0 || kept + length >= PATH_MAX)
        return false;
    memcpy(path + kept, target, (size_t)length);
    path[kept + length] = 0;
    return true;
}

/* Leaves out devices and pipes, which lose nothing. Fails only for lack of memory. */
static bool add_file(batch_links *links, const char *path, int pair) {
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s", path);
    int hops = 0;
    while (pair != INPUT && hops < MAX_LINK_HOPS && follow_link(place))
        hops++;
    struct stat found;
    const bool exists = stat(place, &found) == 0;
    char *name = strdup(exists ? "" : basename(place));
    if (exists ? !S_ISREG(found.st_mode) : stat(dirname(place), &found) != 0) {
        free(name);
        return true;
    }
    batch_file *file = &links->files[links->file_count++];
    *file = (batch_file){found.st_dev, found.st_ino, name, strdup(path), pair, hops > 0, NULL};
    return file->name && file->path;
}

static bool add_files(batch_links *links, const options *given, const job_files *folders,
                      const pair_list *list) {
    bool added = !given->mask || add_file(links, given->mask, INPUT);
    for (int i = 0; added && i < text_count(given->calib); i++)
        added = add_file(links, given->calib[i], INPUT);
    for (int i = 0; added && i < list->file_count; i++)
        added = add_file(links, list->files[i].path, INPUT);
    for (int pair = 0; added && pair < list->count; pair++) {
        job_files files = {0};
        added = name_outputs(given, folders, pair_list_stem(list, pair), &files);
        for (int i = 0; added && i < OUTPUT_COUNT; i++)
            added = !files.outputs[i].path || add_file(links, files.outputs[i].path, pair);
        free_output_names(&files);
    }
    return added;
}

static int compare_places(const batch_file *a, const batch_file *b) {
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Among the names of one file, inputs come first and links last. */
static int compare_files(const void *first, const void *second) {
    const batch_file *a = first, *b = second;
    const int order = compare_places(a, b);
    return order ? order : a->is_link != b->is_link ? a->is_link - b->is_link : a->pair - b->pair;
}

exit_status batch_links_find(batch_links *links, const options *given, const job_files *folders,
                             const pair_list *list) {
    const size_t count = (size_t)list->count;
    *links =
        (batch_links){.files = calloc(MAX_TEXTS + (size_t)list->file_count + OUTPUT_COUNT * count,
                                      sizeof *links->files),
                      .clashes = calloc(count, sizeof(batch_file *))};
    if (!links->files || !links->clashes || !add_files(links, given, folders, list))
        return STOP(EXIT_FAILED, NO_MEMORY_FOR_LIST);
    qsort(links->files, links->file_count, sizeof *links->files, compare_files);
    const batch_file *owner = links->files;
    for (size_t i = 1; i < links->file_count; i++) {
        batch_file *file = &links->files[i];
        if (compare_places(owner, file) != 0) {
            owner = file;
        } else if (file->pair != INPUT && (owner->pair == INPUT || file->is_link)) {
            /* Hard links between outputs do no harm, as each name gets a new file. */
            file->replaced = owner;
            links->clashes[file->pair] = file;
        }
    }
    return EXIT_DONE;
}

exit_status batch_links_check(const batch_links *links, int pair) {
    const batch_file *file = links->clashes[pair];
    if (!file)
        return EXIT_DONE;
    return STOP(EXIT_FAILED, "the output %s is also %s, %s; remove the link between them",
                file->path, file->replaced->pair == INPUT ? "an input" : "another output",
                file->replaced->path);
}

void batch_links_free(batch_links *links) {
    for (size_t i = 0; i < links->file_count; i++) {
        free(links->files[i].name);
        free(links->files[i].path);
    }
    free(links->files);
    free(links->clashes);
}
