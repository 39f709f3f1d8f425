/* Files that appear whole or not at all: written under a temporary name, then renamed.
 * A symbolic link is followed, and a device or named pipe is written directly. */
#ifndef STEREO_IO_OUTPUT_H
#define STEREO_IO_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include <stereo/stereo.h>

/* Must stay at one address from output_open to output_release. */
typedef struct output_file {
    FILE *stream;
    const char *path;         /* as the user gave it */
    char *target;             /* the path with links followed */
    char *temporary;          /* while that file exists */
    struct output_file *next; /* among all those with a temporary file */
} output_file;

/* Whether the path ends in this, such as ".png", in either case. */
bool path_has_ending(const char *path, const char *ending);

/* Whether two paths lead to one file, which need not exist yet. */
bool paths_collide(const char *first, const char *second);

/* Finds a missing or unwritable folder or a full disk before any work is done. */
bool output_probe(const char *path, stereo_error *error);

/* Call output_release afterwards, whatever the result. */
bool output_open(output_file *file, const char *path, stereo_error *error);

/* Reports errno as the reason that the file cannot be written. Returns false. */
bool output_failure(const output_file *file, stereo_error *error);

/* Ends writing. Close all outputs of a job before publishing any. */
bool output_close(output_file *file, stereo_error *error);

/* Gives the closed file its name. */
bool output_publish(output_file *file, stereo_error *error);

/* Removes the file unless it was published. A zeroed output_file is ignored. */
void output_release(output_file *file);

/* For a process that is about to die: removes every temporary file, and stalls any thread that
 * would make another. Not for use inside a signal handler. */
void output_abandon_all(void);

#endif
