#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/arguments.h"
#include "io/path.h"

/* Whenever the lock is free, the list holds exactly the files whose temporary exists. */
static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static output_file *pending;
static unsigned temporaries_named;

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

stereo_status write_status(int code) {
    switch (code) {
    case ENOSPC:
    case EDQUOT:
        return STEREO_ERROR_DISK_FULL;
    case EPIPE:
        return STEREO_ERROR_CLOSED;
    case ENOMEM:
        return STEREO_ERROR_MEMORY;
    default:
        return STEREO_ERROR_WRITE;
    }
}

static stereo_status fail_with_errno(const output_file *file, stereo_error *error) {
    const int code = errno;
    return FAIL(error, write_status(code), "cannot write %s: %s; %s", file->path, strerror(code),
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

/* Needs the lock. */
static void forget_temporary(output_file *file) {
    output_file **link = &pending;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    free(file->temporary);
    file->temporary = NULL;
}

stereo_status output_open(output_file *file, const char *path, stereo_error *error) {
    *file = (output_file){.path = path};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_with_errno(file, error);
    if (exists && !S_ISREG(earlier.st_mode)) {
        file->stream = fopen(path, "wbe");
        return file->stream ? STEREO_OK : fail_with_errno(file, error);
    }
    file->target = follow_links(path);
    if (file->target)
        create_temporary(file);
    if (!file->stream)
        return fail_with_errno(file, error);
    if (exists) /* some file systems have no modes, so a failure does not matter */
        fchmod(fileno(file->stream), earlier.st_mode & ACCESSPERMS);
    return STEREO_OK;
}

stereo_status output_close(output_file *file, bool written, stereo_error *error) {
    if (!written || ferror(file->stream))
        return fail_with_errno(file, error);
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return closed ? STEREO_OK : fail_with_errno(file, error);
}

/* Creates the first free one of NAME.bak, NAME.bak2 and so on. Returns its name, or NULL. */
static char *reserve_backup(const char *target) {
    for (int number = 1;; number++) {
        char *name;
        if ((number == 1 ? asprintf(&name, "%s.bak", target)
                         : asprintf(&name, "%s.bak%d", target, number)) < 0)
            return NULL;
        const int reserved = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        if (reserved >= 0) {
            close(reserved);
            return name;
        }
        free(name);
        if (errno != EEXIST)
            return NULL;
    }
}

/* By renaming, since a camera's memory card has no hard links. */
static stereo_status back_up(output_file *file, stereo_error *error) {
    char *name = reserve_backup(file->target);
    if (name && rename(file->target, name) == 0) {
        file->backup = name;
        return STEREO_OK;
    }
    const stereo_status status = fail_with_errno(file, error);
    if (name)
        unlink(name);
    free(name);
    return status;
}

/* An exchange leaves the earlier file under the temporary name, until output_release. A file system
 * that cannot exchange loses it at once. */
static bool put_in_place(output_file *file, bool may_be_undone) {
    struct stat earlier;
    const bool exists = lstat(file->target, &earlier) == 0;
    if (may_be_undone && exists && S_ISREG(earlier.st_mode) &&
        renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0) {
        file->placing = PLACED_BY_EXCHANGE;
        return true;
    }
    if (rename(file->temporary, file->target) != 0)
        return false;
    file->placing = exists ? PLACED_FOR_GOOD : PLACED_AS_NEW;
    forget_temporary(file);
    return true;
}

static void undo(output_file *file) {
    if (file->backup)
        rename(file->backup, file->target);
    else if (file->placing == PLACED_AS_NEW)
        unlink(file->target);
    else if (file->placing == PLACED_BY_EXCHANGE && rename(file->temporary, file->target) == 0)
        forget_temporary(file);
}

/* Backups come first, as they need room in the folder. The lock keeps an interrupt from falling
 * between two files. */
stereo_status output_publish(output_file *files, int count, stereo_error *error) {
    while (count > 0 && !files[count - 1].temporary)
        count--;
    stereo_status status = STEREO_OK;
    pthread_mutex_lock(&pending_lock);
    for (int i = 0; !status && i < count; i++)
        if (files[i].keeps_backup)
            status = back_up(&files[i], error);
    for (int i = 0; !status && i < count; i++)
        if (files[i].temporary && !put_in_place(&files[i], i + 1 < count))
            status = fail_with_errno(&files[i], error);
    for (int i = 0; status && i < count; i++)
        undo(&files[i]);
    pthread_mutex_unlock(&pending_lock);
    return status;
}

void output_release(output_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary) {
        pthread_mutex_lock(&pending_lock);
        unlink(file->temporary);
        forget_temporary(file);
        pthread_mutex_unlock(&pending_lock);
    }
    free(file->target);
    free(file->backup);
    *file = (output_file){0};
}

static stereo_status try_writing(const char *path, stereo_error *error) {
    struct stat earlier;
    if (stat(path, &earlier) == 0 && !S_ISREG(earlier.st_mode) && !S_ISDIR(earlier.st_mode))
        return STEREO_OK; /* the reader of a pipe would take the trial for the output */
    output_file file;
    stereo_status status = output_open(&file, path, error);
    if (!status)
        status = output_close(&file, putc(0, file.stream) != EOF, error);
    output_release(&file);
    return status; // NOLINT(clang-analyzer-core.StackAddressEscape): release unlisted the file
}

stereo_status stereo_check_writable(const stereo_file *files, int count, stereo_error *error) {
    if (count > 0 && !files)
        return missing_argument("list of files", error);
    stereo_status status = STEREO_OK;
    for (int i = 0; !status && i < count; i++)
        if (files[i].path)
            status = try_writing(files[i].path, error);
    return status;
}

void stereo_abandon_saves(void) {
    pthread_mutex_lock(&pending_lock);
    for (const output_file *file = pending; file; file = file->next)
        unlink(file->temporary);
}
