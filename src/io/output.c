#include "io/output.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"

/* The list holds exactly the files whose temporary exists, whenever the lock is free. */
static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static output_file *pending;
static unsigned temporaries_named;

bool path_has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

/* The length of the path up to and including its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Where a write to the path lands. Unlike realpath, this works before the file exists. */
static char *follow_links(const char *path) {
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

bool paths_collide(const char *first, const char *second) {
    if (same_inode(first, second))
        return true;
    char *a = follow_links(first), *b = follow_links(second);
    bool same = a && b && same_folder_and_name(a, b);
    free(a);
    free(b);
    return same;
}

static const char *remedy_for(int code) {
    switch (code) {
    case ENOSPC:
    case EDQUOT:
        return "free some space or write to another disk";
    case EFBIG:
        return "raise the file size limit (ulimit -f) or write to another disk";
    case ENOENT:
        return "create its folder first";
    case EACCES:
    case EPERM:
    case EROFS:
        return "choose a place where you may write";
    case EPIPE:
        return "let its reader take all of it";
    case ENOMEM:
        return "use smaller images";
    default:
        return "choose another path";
    }
}

bool output_failure(const output_file *file, stereo_error *error) {
    int code = errno;
    return FAIL(error, false, "cannot write %s: %s; %s", file->path, strerror(code),
                remedy_for(code));
}

/* Not mkstemp: its files ignore the umask. */
static void create_temporary(output_file *file) {
    pthread_mutex_lock(&pending_lock);
    char *name;
    while (asprintf(&name, "%.*s.stereo-%ld-%u.tmp", folder_length(file->target), file->target,
                    (long)getpid(), temporaries_named++) >= 0) {
        file->stream = fopen(name, "wbxe");
        if (file->stream) {
            file->temporary = name;
            file->next = pending;
            pending = file;
            break;
        }
        bool taken = errno == EEXIST;
        free(name);
        if (!taken)
            break;
    }
    pthread_mutex_unlock(&pending_lock);
}

/* Renames or removes the temporary file. If the renaming fails, the file stays pending. */
static bool settle_temporary(output_file *file, bool keep) {
    pthread_mutex_lock(&pending_lock);
    bool settled = !keep || rename(file->temporary, file->target) == 0;
    if (!keep)
        unlink(file->temporary);
    if (settled) {
        output_file **link = &pending;
        while (*link != file)
            link = &(*link)->next;
        *link = file->next;
        free(file->temporary);
        file->temporary = NULL;
    }
    pthread_mutex_unlock(&pending_lock);
    return settled;
}

bool output_open(output_file *file, const char *path, stereo_error *error) {
    *file = (output_file){.path = path};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return output_failure(file, error);
    if (exists && !S_ISREG(earlier.st_mode)) {
        file->stream = fopen(path, "wbe");
        return file->stream || output_failure(file, error);
    }
    file->target = follow_links(path);
    if (file->target)
        create_temporary(file);
    if (!file->stream)
        return output_failure(file, error);
    if (exists) /* some file systems have no modes, so a failure does not matter */
        fchmod(fileno(file->stream), earlier.st_mode & ACCESSPERMS);
    return true;
}

bool output_close(output_file *file, stereo_error *error) {
    bool written = !ferror(file->stream);
    bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return (written && closed) || output_failure(file, error);
}

bool output_publish(output_file *file, stereo_error *error) {
    return !file->temporary || settle_temporary(file, true) || output_failure(file, error);
}

void output_release(output_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        settle_temporary(file, false);
    free(file->target);
    *file = (output_file){0};
}

bool output_probe(const char *path, stereo_error *error) {
    struct stat earlier;
    if (stat(path, &earlier) == 0 && !S_ISREG(earlier.st_mode) && !S_ISDIR(earlier.st_mode))
        return true; /* the reader of a pipe would take the probe for the output */
    output_file file;
    bool writable = output_open(&file, path, error);
    if (writable) {
        putc(0, file.stream);
        writable = output_close(&file, error);
    }
    output_release(&file);
    return writable; // NOLINT(clang-analyzer-core.StackAddressEscape): release unlisted the file
}

void output_abandon_all(void) {
    pthread_mutex_lock(&pending_lock);
    for (const output_file *file = pending; file; file = file->next)
        unlink(file->temporary);
}
