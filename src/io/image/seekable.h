/* TIFF and BMP need to seek, so a pipe is copied to or from a temporary file. */
#ifndef STEREO_IO_IMAGE_SEEKABLE_H
#define STEREO_IO_IMAGE_SEEKABLE_H

#include <stdbool.h>
#include <stdio.h>

static inline bool is_seekable(FILE *file) {
    return ftello(file) >= 0;
}

/* Copies what is left of one stream to another. On failure, errno says why. */
static inline bool copy_stream(FILE *from, FILE *to) {
    char buffer[BUFSIZ];
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from));)
        if (fwrite(buffer, 1, count, to) != count)
            return false;
    return !ferror(from);
}

/* The length of a seekable file, whose position stays as it is. */
static inline off_t stream_length(FILE *file) {
    off_t position = ftello(file);
    fseeko(file, 0, SEEK_END);
    off_t length = ftello(file);
    fseeko(file, position, SEEK_SET);
    return length;
}

#endif
