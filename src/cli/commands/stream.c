/* stereo stream: side-by-side video on stdin, disparity video on stdout. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stereo/video.h>

#include "commands/command.h"
#include "commands/frame_ring.h"
#include "commands/interrupt.h"
#include "commands/session.h"
#include "options/matching_options.h"
#include "report/clock.h"
#include "report/stream_report.h"

#define EXAMPLE "ffmpeg -v error -i pair.mp4 -strict -1 -f yuv4mpegpipe - | stereo stream"

typedef struct stream {
    const options *given;
    session session;
    const loaded_calibration *calibration;
    frame_ring ring;
    void *buffers[RING_SLOTS][2];
    stereo_image views[RING_SLOTS][2];

    stereo_video_reader *reader;
    stereo_video_info video;
    stereo_status read_status;
    stereo_error read_error;

    FILE *output;
    stereo_video_writer *writer;
    exit_status write_status;
    bool output_closed;

    pthread_mutex_t write_lock; /* held while a frame is written and recorded */
    stream_record record;
} stream;

static bool read_frame(void *user, int slot) {
    stream *self = user;
    self->read_status = stereo_video_read(self->reader, self->buffers[slot][0],
                                          self->buffers[slot][1], &self->read_error);
    return self->read_status == STEREO_OK;
}

static void record_frame(stream *self, const stereo_result *result) {
    match_record *match = &self->record.match;
    *match = record_match(self->given, self->ring.pairs, self->calibration, result);
    match->bits_guessed &= self->video.bits == 16; /* a header's lower figure is trusted */
}

static bool write_frame(void *user, const stereo_result *result) {
    stream *self = user;
    stereo_error error;
    pthread_mutex_lock(&self->write_lock);
    const stereo_status status = stereo_video_write(self->writer, result, &WARNINGS, &error);
    self->record.frames += status == STEREO_OK;
    record_frame(self, result);
    pthread_mutex_unlock(&self->write_lock);
    /* A reader that has seen enough closes the pipe, which is no failure. */
    self->output_closed = status == STEREO_ERROR_CLOSED;
    if (self->output_closed)
        return false;
    self->write_status = status ? exit_for(status, &error) : report_difference(result->difference);
    return self->write_status == EXIT_DONE;
}

/* Lets the frame that is being written end whole, unless its reader has stalled. The lock is never
 * released, as the process is about to end. */
static void report_on_interrupt(void *user) {
    stream *self = user;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_timedlock(&self->write_lock, &deadline);
    print_stream_report(self->given, &self->record);
    flush_report();
}

static void set_slot(stream *self, int slot, void *left, void *right) {
    self->buffers[slot][0] = left;
    self->buffers[slot][1] = right;
    for (int side = 0; side < 2; side++)
        self->views[slot][side] = (stereo_image){.size = sizeof(stereo_image),
                                                 .width = self->video.width,
                                                 .height = self->video.height,
                                                 .sample = self->video.sample,
                                                 .pixels = self->buffers[slot][side]};
    self->ring.pairs[slot] =
        (stereo_pair){.size = sizeof(stereo_pair),
                      .left = &self->views[slot][0],
                      .right = &self->views[slot][1],
                      .calibration = self->calibration ? &self->calibration->values : NULL,
                      .skip_diagnosis = true};
}

/* The first frame goes through alone: the processor lends its buffers only once it has had one. */
static exit_status pass_first_frame(stream *self, char *pixels) {
    set_slot(self, 0, pixels, pixels + self->video.view_bytes);
    if (!read_frame(self, 0))
        return STOP(EXIT_FAILED, "%s",
                    self->read_status == STEREO_END_OF_VIDEO
                        ? "the video has no frames; check what made it"
                        : self->read_error.message);
    stereo_pair *pair = &self->ring.pairs[0];
    pair->skip_diagnosis = !given_or(self->given->diagnose, true);
    const stereo_result *result;
    exit_status status = session_calibrate(&self->session, pair, &self->calibration);
    if (status == EXIT_DONE)
        status = session_process(&self->session, pair, &result);
    if (status != EXIT_DONE)
        return status;
    self->record.start_ms = clock_ms();
    record_frame(self, result);
    warn_of_result(self->given, &self->record.match, result);
    set_interrupt_hook(report_on_interrupt, self);
    write_frame(self, result);
    stereo_result_release(result);
    return self->write_status;
}

static exit_status pass_other_frames(stream *self) {
    frame_ring *ring = &self->ring;
    /* The CPU matches as a frame is submitted, so a deeper queue would only hold results back. */
    const bool overlaps = self->record.match.matcher.backend == STEREO_BACKEND_OPENCL;
    *ring = (frame_ring){.processor = self->session.processor,
                         .queue_depth = overlaps ? RING_QUEUE_DEPTH : 1,
                         .read = read_frame,
                         .write = write_frame,
                         .user = self};
    for (int slot = 0; slot < RING_SLOTS; slot++) {
        stereo_error error;
        void *left, *right;
        if (stereo_processor_buffer(ring->processor, self->video.view_bytes, &left, &error) ||
            stereo_processor_buffer(ring->processor, self->video.view_bytes, &right, &error))
            return STOP(EXIT_FAILED, "%s", error.message);
        set_slot(self, slot, left, right);
    }
    const exit_status status = frame_ring_run(ring);
    return status == EXIT_DONE ? self->write_status : status;
}

static exit_status pass_frames(stream *self) {
    char *pixels = malloc(2 * self->video.view_bytes);
    if (!pixels)
        return STOP(EXIT_FAILED, "there is not enough memory for a frame; shrink the video");
    exit_status status = pass_first_frame(self, pixels);
    free(pixels);
    if (status == EXIT_DONE && !self->output_closed)
        status = pass_other_frames(self);
    set_interrupt_hook(NULL, NULL);
    if (status != EXIT_DONE || self->output_closed)
        return status;
    if (self->read_status != STEREO_END_OF_VIDEO)
        return STOP(EXIT_FAILED, "%s", self->read_error.message);
    print_stream_report(self->given, &self->record);
    return EXIT_DONE;
}

/* The video gets stdout to itself: reports, and whatever a driver prints, go to stderr. */
static exit_status open_streams(stream *self) {
    if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO))
        return STOP(EXIT_USAGE, "stream reads and writes video, not a terminal; use pipes or "
                                "files, as in: " EXAMPLE " > out.y4m");
    signal(SIGPIPE, SIG_IGN);
    /* Frames are megabytes, and the defaults would move them a few kilobytes at a time. */
    static char input_buffer[1 << 18];
    setvbuf(stdin, input_buffer, _IOFBF, sizeof input_buffer);
    fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    self->output = fdopen(dup(STDOUT_FILENO), "wb");
    if (!self->output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return STOP(EXIT_FAILED, "cannot write to standard output; redirect it to a file or pipe");
    const stereo_file_kind kind =
        self->given->preview ? STEREO_FILE_PREVIEW : STEREO_FILE_DISPARITY;
    stereo_error error;
    self->video.size = sizeof self->video;
    if (stereo_video_reader_create(stdin, &self->reader, &self->video, &error) ||
        stereo_video_writer_create(self->output, kind, &self->video, &self->writer, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    return EXIT_DONE;
}

static exit_status run_stream(stream *self) {
    const options *given = self->given;
    stereo_params params;
    exit_status status = check_matching_options(given, &params);
    if (status != EXIT_DONE)
        return status;
    warn_of_ignored_settings(&given->settings, &params);
    status = open_streams(self);
    if (status != EXIT_DONE)
        return status;
    stereo_config config = config_from_options(given);
    config.queue_depth = RING_QUEUE_DEPTH;
    status = session_open(&self->session, given, &params, &config, &self->video, true);
    return status == EXIT_DONE ? pass_frames(self) : status;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count)
        return STOP(EXIT_USAGE, "stream takes no file name such as %s; use < and >, or pipes",
                    operands[0]);
    if (given->preview && strcmp(given->preview, "-") != 0)
        return STOP(EXIT_USAGE, "stream writes to standard output only; use --preview -");
    stream self = {.given = given, .write_lock = PTHREAD_MUTEX_INITIALIZER};
    const exit_status status = run_stream(&self);
    session_close(&self.session);
    stereo_video_reader_destroy(self.reader);
    stereo_video_writer_destroy(self.writer);
    if (self.output)
        fclose(self.output);
    return status;
}

const command STREAM_COMMAND = {
    .name = "stream",
    .operands = "",
    .purpose = "match side-by-side video in a pipe",
    .details = "Reads YUV4MPEG2 on stdin and writes it to stdout: 16-bit grey with the values of\n"
               "a disparity PNG, or colours with --preview -. All frames share one range; unless\n"
               "it is given, it is estimated from the first. The summary goes to stderr.\n"
               "\n"
               "Examples:\n"
               "  " EXAMPLE " |\n"
               "      ffmpeg -i - -c:v ffv1 disparity.mkv\n"
               "  " EXAMPLE " \\\n"
               "      --disparities 96 --preview - | ffplay -\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_STREAM,
    .run = run,
};
