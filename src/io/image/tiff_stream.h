/* libtiff on a stdio stream, with its errors kept instead of printed. */
#ifndef STEREO_IO_IMAGE_TIFF_STREAM_H
#define STEREO_IO_IMAGE_TIFF_STREAM_H

#include <stdio.h>
#include <tiffio.h>

typedef struct tiff_stream {
    FILE *file;           /* seekable */
    char last_error[256]; /* or a warning that libtiff made pixels up; empty if there was none */
} tiff_stream;

/* The mode is "r" or "w". TIFFClose leaves the file open. */
TIFF *tiff_open(tiff_stream *stream, const char *mode);

#endif
