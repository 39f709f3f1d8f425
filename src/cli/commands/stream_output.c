#include "commands/stream_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The first of `count` names that is the same file as `path`. Any may be NULL. */
static const char *same_among(const char *path, const char *const *names, size_t count) {
    for (size_t i = 0; path && i < count; i++)
        if (names[i] && stereo_same_file(path, names[i]))
            return names[i];
    return NULL;
}

static exit_status check_side_file(const options *given, const char *option, const char *path,
                                   const char *other) {
    if (path && strcmp(path, "-") == 0)
        return STOP(EXIT_USAGE,
                    "standard output carries the video; give --%s a file or a named pipe", option);
    const char *const others[] = {given->mask, "/dev/stdin", other};
    const char *taken = same_among(path, given->calib, MAX_TEXTS);
    if (!taken)
        taken = same_among(path, others, sizeof others / sizeof *others);
    if (taken)
        return STOP(EXIT_USAGE, "--%s %s would replace %s; give another name", option, path, taken);
    return EXIT_DONE;
}

exit_status check_stream_outputs(const options *given) {
    if (given->preview && strcmp(given->preview, "-") != 0)
        return STOP(EXIT_USAGE, "stream writes to standard output only; use --preview -");
    if (given->preview && given->output == CONTENT_DEPTH)
        return STOP(EXIT_USAGE,
                    "--preview - and --output depth both need standard output; leave one out");
    const exit_status status = check_side_file(given, "confidence", given->confidence, NULL);
    return status == EXIT_DONE ? check_side_file(given, "status", given->status, given->confidence)
                               : status;
}

exit_status stream_output_take_stdout(stream_output *self) {
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    self->main.file = fdopen(dup(STDOUT_FILENO), "wb");
    if (!self->main.file || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return STOP(EXIT_FAILED, "cannot write to standard output; redirect it to a file or pipe");
    return EXIT_DONE;
}

/* In place, not by way of a temporary file: readers follow these as they grow. */
static bool open_side_file(const char *path, FILE **file) {
    if (path && !(*file = fopen(path, "ab")))
        return STOP(false, "cannot write %s: %s; check its folder", path, strerror(errno));
    return true;
}

static stereo_status create_writer(video_output *video, stereo_file_kind kind,
                                   const stereo_video_info *source, stereo_error *error) {
    return video->file
               ? stereo_video_writer_create(video->file, kind, source, &video->writer, error)
               : STEREO_OK;
}

exit_status stream_output_open(stream_output *self, const options *given,
                               const stereo_video_info *source) {
    if (!open_side_file(given->confidence, &self->confidence.file) ||
        !open_side_file(given->status, &self->status))
        return EXIT_FAILED;
    stereo_error error;
    if (create_writer(&self->main, stream_file_kind(given), source, &error) ||
        create_writer(&self->confidence, STEREO_FILE_CONFIDENCE, source, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    return EXIT_DONE;
}

/* Only the first result does this, so that bad input loses no earlier run's file. */
static void empty_side_file(FILE *file) {
    if (file && ftruncate(fileno(file), 0) != 0 && errno != EINVAL) /* which a pipe gives */
        WARN("cannot empty an earlier --status or --confidence file: %s", strerror(errno));
}

stereo_status stream_output_write(stream_output *self, const stereo_result *result,
                                  const char *tags, stereo_error *error) {
    if (!self->begun) {
        empty_side_file(self->confidence.file);
        empty_side_file(self->status);
        self->begun = true;
    }
    const stereo_status status =
        stereo_video_write_tagged(self->main.writer, result, tags, &WARNINGS, error);
    return status || !self->confidence.writer
               ? status
               : stereo_video_write_tagged(self->confidence.writer, result, tags, &WARNINGS, error);
}

void stream_output_close(stream_output *self) {
    stereo_video_writer_destroy(self->main.writer);
    stereo_video_writer_destroy(self->confidence.writer);
    FILE *const files[] = {self->main.file, self->confidence.file, self->status};
    for (size_t i = 0; i < sizeof files / sizeof(FILE *); i++)
        if (files[i])
            fclose(files[i]);
}
