#include "io/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/arguments.h"

/* Not tolower, which follows the locale. */
static int ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool path_has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    for (const char *ending = endings; dot && ending; ending = strchr(ending + 1, '.')) {
        const size_t length = strcspn(ending, " ");
        size_t same = 0;
        while (same < length && ascii_lower(dot[same]) == ending[same])
            same++;
        if (same == length && !dot[length])
            return true;
    }
    return false;
}

int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

char *follow_links(const char *path) {
    enum {
        MAX_LINKS = 40
    };
    char *current = strdup(path), link[PATH_MAX];
    for (int hops = 0; current && hops < MAX_LINKS; hops++) {
        ssize_t length = readlink(current, link, sizeof link);
        if (length <= 0)
            break;
        char *next;
        if (asprintf(&next, "%.*s%.*s", link[0] == '/' ? 0 : folder_length(current), current,
                     (int)length, link) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    return current;
}

static bool same_inode(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Cuts both paths down to their folders. */
static bool same_folder_and_name(char *first, char *second) {
    char *first_name = first + folder_length(first), *second_name = second + folder_length(second);
    if (!*first_name || strcmp(first_name, second_name) != 0)
        return false;
    memcpy(first_name, ".", 2);
    memcpy(second_name, ".", 2);
    return same_inode(first, second);
}

int stereo_same_file(const char *first, const char *second) {
    if (!first || !second)
        return false;
    if (same_inode(first, second))
        return true;
    char *a = follow_links(first), *b = follow_links(second);
    bool same = a && b && same_folder_and_name(a, b);
    free(a);
    free(b);
    return same;
}

stereo_status open_input(const char *path, FILE **file, stereo_error *error) {
    if (!path)
        return missing_argument("path", error);
    *file = fopen(path, "rbe");
    if (!*file)
        return FAIL(error, STEREO_ERROR_READ,
                    "cannot read %s: %s; check the path and its permissions", path,
                    strerror(errno));
    return STEREO_OK;
}
