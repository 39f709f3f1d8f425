#include "core/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_ENDING ".XXXXXX"

enum {
    KEY_DIGITS = 16,
    MAX_CONTENT_BYTES = 256 << 20
};

/* Starts every file, in the host's byte order. The format's last character is its version. */
typedef struct file_header {
    char format[8];
    uint64_t key, bytes, checksum;
} file_header;

/* FNV-1a. */
static uint64_t hash(uint64_t state, const void *data, size_t bytes) {
    state ^= 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes; i++)
        state = (state ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return state;
}

uint64_t cache_key(uint64_t key, const char *text) {
    return hash(key, text, strlen(text) + 1);
}

static file_header header_for(cache_entry entry, const void *content, size_t bytes) {
    return (file_header){"stereo1", entry.key, bytes, hash(0, content, bytes)};
}

static bool path_of(cache_entry entry, const char *ending, char path[PATH_MAX]) {
    errno = ENAMETOOLONG;
    return entry.folder && *entry.folder &&
           snprintf(path, PATH_MAX, "%s/%s-%0*" PRIx64 "%s", entry.folder, entry.kind, KEY_DIGITS,
                    entry.key, ending) < PATH_MAX;
}

static void *read_content(cache_entry entry, FILE *file, size_t *bytes) {
    file_header found;
    if (fread(&found, sizeof found, 1, file) != 1 || !found.bytes ||
        found.bytes > MAX_CONTENT_BYTES)
        return NULL;
    *bytes = (size_t)found.bytes;
    void *content = malloc(*bytes);
    if (content && fread(content, *bytes, 1, file) == 1) {
        const file_header expected = header_for(entry, content, *bytes);
        if (memcmp(&found, &expected, sizeof found) == 0)
            return content;
    }
    free(content);
    return NULL;
}

void *cache_read(cache_entry entry, size_t *bytes) {
    char path[PATH_MAX];
    FILE *file = path_of(entry, "", path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    void *content = read_content(entry, file, bytes);
    if (content)
        futimens(fileno(file), NULL); /* so that pruning takes the least recently used first */
    fclose(file);
    return content;
}

/* Private to the user, because the files hold code. */
static void make_folders_above(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, S_IRWXU);
    }
}

bool cache_is_writable(const char *folder) {
    char path[PATH_MAX];
    if (!path_of((cache_entry){folder, "", 0}, "", path))
        return false;
    make_folders_above(path);
    return access(folder, W_OK | X_OK) == 0;
}

bool cache_write(cache_entry entry, const void *content, size_t bytes) {
    char path[PATH_MAX], draft[PATH_MAX];
    if (!path_of(entry, "", path) || !path_of(entry, DRAFT_ENDING, draft))
        return false;
    make_folders_above(path);
    const int file = mkstemp(draft);
    if (file < 0)
        return false;
    const file_header header = header_for(entry, content, bytes);
    errno = ENOSPC; /* the cause of a short write */
    const bool whole = write(file, &header, sizeof header) == (ssize_t)sizeof header &&
                       write(file, content, bytes) == (ssize_t)bytes;
    if (close(file) == 0 && whole && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

typedef struct stored_file {
    char name[NAME_MAX + 1];
    time_t used;
    uint64_t bytes;
} stored_file;

/* Also true of a draft that a killed process left. The folder may hold the user's files too. */
static bool is_of_kind(const char *name, const char *kind) {
    const size_t length = strlen(kind);
    if (strncmp(name, kind, length) != 0 || name[length] != '-')
        return false;
    const char *key = name + length + 1;
    return strspn(key, "0123456789abcdef") == KEY_DIGITS &&
           (!key[KEY_DIGITS] ||
            (key[KEY_DIGITS] == '.' && strlen(key + KEY_DIGITS) == strlen(DRAFT_ENDING)));
}

/* To be freed. Without memory, the list is only shorter. */
static stored_file *list_files(DIR *folder, const char *kind, size_t *count) {
    stored_file *files = NULL;
    *count = 0;
    for (const struct dirent *found; (found = readdir(folder));) {
        struct stat status;
        if (!is_of_kind(found->d_name, kind) ||
            fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        stored_file *longer = reallocarray(files, *count + 1, sizeof *files);
        if (!longer)
            break;
        files = longer;
        stored_file *file = &files[(*count)++];
        *file = (stored_file){.used = status.st_mtime, .bytes = status.st_size};
        snprintf(file->name, sizeof file->name, "%s", found->d_name);
    }
    return files;
}

static int newest_first(const void *first, const void *second) {
    const stored_file *a = first, *b = second;
    return (a->used < b->used) - (a->used > b->used);
}

void cache_prune(const char *path, const char *kind, uint64_t max_bytes) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    size_t count;
    stored_file *files = list_files(folder, kind, &count);
    if (files) {
        qsort(files, count, sizeof *files, newest_first);
        uint64_t total = 0;
        for (size_t i = 0; i < count; i++)
            if ((total += files[i].bytes) > max_bytes)
                unlinkat(dirfd(folder), files[i].name, 0);
    }
    free(files);
    closedir(folder);
}
