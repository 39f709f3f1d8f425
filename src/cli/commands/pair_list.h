/* The pairs in a batch's folders, in natural order: images of the same name but for the ending. If
 * the folders share no name, the words for left and right do not count either. */
#ifndef STEREO_CLI_COMMANDS_PAIR_LIST_H
#define STEREO_CLI_COMMANDS_PAIR_LIST_H

#include <stdbool.h>

#include "report/report.h"

#define NO_MEMORY_FOR_LIST "there is not enough memory to list the files; split the folders"

typedef struct listed_file {
    char *path, *stem;
    char *key; /* what the two names of a pair share */
    int side;  /* the index of its folder */
} listed_file;

typedef struct pair_list {
    const char *const *folders; /* left and right, or one of side-by-side images */
    int folder_count;
    listed_file *files; /* sorted */
    int file_count;
    int *starts; /* each key's first file, and then file_count */
    int count;   /* of keys, whether or not their files make a pair */
} pair_list;

bool holds_mpo_files(const char *folder);

/* Lists images, or else MPO files alone, since cameras save a JPEG of one view beside each. A
 * folder without images may hold .npy arrays. Hidden files are left out. Call pair_list_free
 * whatever the result. */
exit_status pair_list_read(pair_list *list, const char *const *folders, int folder_count,
                           bool mpo_files);

/* Names the pair and its outputs: the left file's name, without the ending. */
static inline const char *pair_list_stem(const pair_list *list, int index) {
    return list->files[list->starts[index]].stem;
}

/* Reports a key that has no file, or several, in a folder. */
exit_status pair_list_paths(const pair_list *list, int index, const char **left,
                            const char **right);

void pair_list_free(pair_list *list);

/* Joins the three, with a slash after the folder, for the caller to free; NULL for lack of memory.
 */
char *path_in(const char *folder, const char *name, const char *ending);

#endif
