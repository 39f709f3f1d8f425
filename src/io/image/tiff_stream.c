#include "io/image/tiff_stream.h"

#include <pthread.h>
#include <string.h>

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
        vsnprintf(stream->last_error, sizeof stream->last_error, format, arguments);
}

/* Where their data is cut or damaged, the JPEG and fax codecs only warn, and make pixels up. */
static void on_warning(thandle_t handle, const char *module, const char *format,
                       va_list arguments) {
    if (module && (strcmp(module, "JPEGLib") == 0 || strncmp(module, "Fax", 3) == 0 ||
                   strstr(format, "Improper JPEG")))
        on_error(handle, module, format, arguments);
}

#define STREAM_FUNCTIONS on_read, on_write, on_seek, on_close, on_size, NULL, NULL

#if TIFFLIB_VERSION >= 20221213 /* 4.5 */

/* Returning 1 keeps a message from the process's handlers. */
static int on_own_error(TIFF *tiff, void *stream, const char *module, const char *format,
                        va_list arguments) {
    (void)tiff;
    on_error(stream, module, format, arguments);
    return 1;
}

static int on_own_warning(TIFF *tiff, void *stream, const char *module, const char *format,
                          va_list arguments) {
    (void)tiff;
    on_warning(stream, module, format, arguments);
    return 1;
}

TIFF *tiff_open(tiff_stream *stream, const char *mode) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_own_error, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_own_warning, stream);
    TIFF *tiff = TIFFClientOpenExt("TIFF", mode, stream, STREAM_FUNCTIONS, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

#else /* older versions have only handlers for the whole process */

static void install_handlers(void) {
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandlerExt(on_warning);
    TIFFSetErrorHandlerExt(on_error);
}

TIFF *tiff_open(tiff_stream *stream, const char *mode) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    return TIFFClientOpen("TIFF", mode, stream, STREAM_FUNCTIONS);
}

#endif
