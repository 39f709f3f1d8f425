#include "core/cache.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_CONTENT_BYTES = 256 << 20
};

/* Opens every file, in the host's byte order. The format's last character is its version. */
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
           snprintf(path, PATH_MAX, "%s/%s-%016" PRIx64 "%s", entry.folder, entry.kind, entry.key,
                    ending) < PATH_MAX;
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

bool cache_write(cache_entry entry, const void *content, size_t bytes) {
    char path[PATH_MAX], draft[PATH_MAX];
    if (!path_of(entry, "", path) || !path_of(entry, ".XXXXXX", draft))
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
