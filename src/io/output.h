/* Files that appear whole or not at all: written under a temporary name, then renamed.
 * A symbolic link is followed, and a device or named pipe is written directly. */
#ifndef STEREO_IO_OUTPUT_H
#define STEREO_IO_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include <stereo/io.h>

typedef enum placing {
    NOT_PLACED,
    PLACED_AS_NEW,
    PLACED_BY_EXCHANGE,
    PLACED_FOR_GOOD
} placing;

/* Must stay at one address from output_open to output_release. */
typedef struct output_file {
    FILE *stream;
    const char *path;         /* as the user gave it */
    char *target;             /* the path with links followed */
    char *temporary;          /* while that file exists */
    bool keeps_backup;        /* set it to move the file at the target aside, not replace it */
    char *backup;             /* where that file went */
    placing placing;          /* how it got its name, which says how to undo that */
    struct output_file *next; /* among all those with a temporary file */
} output_file;

/* The status for a write that failed with this errno. */
stereo_status write_status(int code);

/* Call output_release afterwards, whatever the result. */
stereo_status output_open(output_file *file, const char *path, stereo_error *error);

/* Ends writing. If `written` is false, errno says why. */
stereo_status output_close(output_file *file, bool written, stereo_error *error);

/* Gives closed files their names, all or none. Zeroed ones are ignored. */
stereo_status output_publish(output_file *files, int count, stereo_error *error);

/* Removes the file unless it was published. A zeroed one is ignored. */
void output_release(output_file *file);

#endif
