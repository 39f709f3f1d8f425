#include "io/image/tiff_stream.h"

#include <pthread.h>

#include "io/image/seekable.h"

static FILE *file_of(thandle_t stream) {
    return ((tiff_stream *)stream)->file;
}

static tmsize_t on_read(thandle_t stream, void *bytes, tmsize_t count) {
    return (tmsize_t)fread(bytes, 1, (size_t)count, file_of(stream));
}

static tmsize_t on_write(thandle_t stream, void *bytes, tmsize_t count) {
    return (tmsize_t)fwrite(bytes, 1, (size_t)count, file_of(stream));
}

static toff_t on_seek(thandle_t stream, toff_t offset, int whence) {
    FILE *file = file_of(stream);
    return (toff_t)(fseeko(file, (off_t)offset, whence) == 0 ? ftello(file) : -1);
}

static toff_t on_size(thandle_t stream) {
    return (toff_t)stream_length(file_of(stream));
}

static int on_close(thandle_t stream) {
    (void)stream;
    return 0;
}

static void on_error(thandle_t handle, const char *module, const char *format, va_list arguments) {
    (void)module;
    tiff_stream *stream = handle;
    if (stream)
        vsnprintf(stream->complaint, sizeof stream->complaint, format, arguments);
}

/* Before version 4.5, libtiff has only handlers for the whole process. */
static void install_handlers(void) {
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandler(NULL);
    TIFFSetErrorHandlerExt(on_error);
}

TIFF *tiff_open(tiff_stream *stream, const char *mode) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    return TIFFClientOpen("TIFF", mode, stream, on_read, on_write, on_seek, on_close, on_size, NULL,
                          NULL);
}
