/* stereo stream: side-by-side video on stdin, disparity or depth video on stdout. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stereo/video.h>

#include "commands/command.h"
#include "commands/frame_ring.h"
#include "commands/interrupt.h"
#include "commands/newest_frame.h"
#include "commands/session.h"
#include "commands/stream_output.h"
#include "options/matching_options.h"
#include "report/clock.h"

#define EXAMPLE "ffmpeg -v error -i pair.mp4 -strict -1 -f yuv4mpegpipe - | stereo stream"

typedef struct stream {
    const options *given;
    session session;
    const loaded_calibration *calibration;
    frame_ring ring;
    void *buffers[RING_SLOTS][2];
    stereo_image views[RING_SLOTS][2];
    frame_stamp stamps[RING_SLOTS];

    stereo_video_reader *reader;
    stereo_video_info video;
    int64_t frames_read;
    stereo_status read_status;
    stereo_error read_error;

    stream_output output;
    exit_status status; /* of the latest frame */
    bool output_closed;

    pthread_mutex_t write_lock; /* held while a frame is written and recorded */
    stream_record record;
} stream;

_Static_assert((int)NEWEST_FRAME_SLOTS <= (int)RING_SLOTS, "--live uses the ring's slots");

static bool read_frame(void *user, int slot) {
    stream *self = user;
    self->read_status = stereo_video_read(self->reader, self->buffers[slot][0],
                                          self->buffers[slot][1], &self->read_error);
    if (self->read_status != STEREO_OK)
        return false;
    const int *rate = self->video.rate;
    frame_stamp *stamp = &self->stamps[slot];
    stamp->seconds = rate[0] && rate[1] ? (double)self->frames_read * rate[1] / rate[0] : NAN;
    stamp->number = ++self->frames_read;
    stamp->arrival_ms = clock_ms();
    snprintf(stamp->tags, sizeof stamp->tags, "%s", stereo_video_tags(self->reader));
    return true;
}

static void record_frame(stream *self, int slot, const stereo_result *result) {
    match_record *match = &self->record.match;
    *match = record_match(self->given, &self->ring.pairs[slot], self->calibration, result);
    match->bits_guessed &= self->video.bits == 16; /* a header's lower figure is trusted */
}

static exit_status write_outputs(stream *self, const frame_stamp *stamp,
                                 const stereo_result *result) {
    stereo_error error;
    const stereo_status status =
        stream_output_write(&self->output, result, self->given->live ? stamp->tags : "", &error);
    /* A reader that has seen enough closes the pipe, which is no failure. */
    self->output_closed = status == STEREO_ERROR_CLOSED;
    if (status != STEREO_OK)
        return self->output_closed ? EXIT_DONE : exit_for(status, &error);
    self->record.dropped = stamp->number - ++self->record.frames;
    const exit_status verdict = report_difference(result->difference);
    return self->output.status ? worse_of(verdict, write_frame_status(self->output.status,
                                                                      &self->record, stamp, result))
                               : verdict;
}

static bool write_frame(void *user, int slot, const stereo_result *result) {
    stream *self = user;
    warn_of_change(&self->stamps[slot], result);
    pthread_mutex_lock(&self->write_lock);
    record_frame(self, slot, result);
    self->status = write_outputs(self, &self->stamps[slot], result);
    pthread_mutex_unlock(&self->write_lock);
    return self->status == EXIT_DONE && !self->output_closed;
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
        self->views[slot][side] =
            (stereo_image){.size = sizeof(stereo_image),
                           .width = self->video.width,
                           .height = self->video.height,
                           .layout = given_or(self->given->bayer, STEREO_LAYOUT_GREY),
                           .sample = self->video.sample,
                           .pixels = self->buffers[slot][side]};
    self->ring.pairs[slot] =
        (stereo_pair){.size = sizeof(stereo_pair),
                      .left = &self->views[slot][0],
                      .right = &self->views[slot][1],
                      .calibration = self->calibration ? &self->calibration->values : NULL,
                      .mask = self->session.mask,
                      .skip_diagnosis = !given_or(self->given->diagnose, true)};
}

/* Matches and writes a frame, with no other in flight. */
static bool pass_alone(void *user, int slot) {
    stream *self = user;
    const stereo_result *result;
    self->status = session_process(&self->session, &self->ring.pairs[slot], &result);
    if (self->status != EXIT_DONE)
        return false;
    if (!self->record.frames) {
        self->record.start_ms = clock_ms();
        record_frame(self, slot, result);
        warn_of_baseline(self->given, &self->record.match);
        set_interrupt_hook(report_on_interrupt, self);
    }
    const bool more = write_frame(self, slot, result);
    stereo_result_release(result);
    return more;
}

static exit_status pass_round_ring(stream *self) {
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
    return frame_ring_run(ring);
}

/* The processor lends its buffers only once it has had a frame, so the first uses plain memory. So
 * do all with --live, whose reader must not wait for the device to start. */
static exit_status pass_frames(stream *self) {
    const int slots = self->given->live ? NEWEST_FRAME_SLOTS : 1;
    const size_t bytes = self->video.view_bytes;
    char *pixels = calloc(2 * (size_t)slots, bytes);
    if (!pixels)
        return STOP(EXIT_FAILED, "there is not enough memory for a frame; shrink the video");
    for (int slot = 0; slot < slots; slot++)
        set_slot(self, slot, pixels + 2 * bytes * slot, pixels + 2 * bytes * slot + bytes);
    if (self->given->live) {
        const exit_status status =
            use_newest_frames(&(frame_handlers){read_frame, pass_alone, self});
        free(pixels);
        return status;
    }
    const bool more = read_frame(self, 0) && pass_alone(self, 0);
    free(pixels);
    return more ? pass_round_ring(self) : EXIT_DONE;
}

static exit_status pass_video(stream *self) {
    const stereo_image shape = {.width = self->video.width, .height = self->video.height};
    exit_status status =
        session_calibrate(&self->session, &(stereo_pair){.left = &shape}, &self->calibration);
    if (status == EXIT_DONE)
        status = stream_output_open(&self->output, self->given, &self->video);
    if (status == EXIT_DONE)
        status = pass_frames(self);
    set_interrupt_hook(NULL, NULL);
    status = worse_of(status, self->status);
    if (status != EXIT_DONE || self->output_closed)
        return status;
    if (self->read_status != STEREO_END_OF_VIDEO || !self->frames_read)
        return STOP(EXIT_FAILED, "%s", self->read_error.message);
    print_stream_report(self->given, &self->record);
    return EXIT_DONE;
}

static exit_status open_streams(stream *self) {
    if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO))
        return STOP(EXIT_USAGE, "stream reads and writes video, not a terminal; use pipes or "
                                "files, as in: " EXAMPLE " > out.y4m");
    signal(SIGPIPE, SIG_IGN);
    /* Frames are megabytes, and the defaults would move them a few kilobytes at a time. */
    static char input_buffer[1 << 18];
    setvbuf(stdin, input_buffer, _IOFBF, sizeof input_buffer);
    fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20);
    const exit_status status = stream_output_take_stdout(&self->output);
    if (status != EXIT_DONE)
        return status;
    stereo_error error;
    self->video.size = sizeof self->video;
    return exit_for(stereo_video_reader_create_raw(stdin, self->given->raw, &self->reader,
                                                   &self->video, &error),
                    &error);
}

static exit_status run_stream(stream *self) {
    const options *given = self->given;
    stereo_params params;
    exit_status status = check_stream_outputs(given);
    if (status == EXIT_DONE)
        status = check_matching_options(given, &params);
    if (status != EXIT_DONE)
        return status;
    warn_of_ignored_settings(&given->settings, &params);
    status = open_streams(self);
    if (status != EXIT_DONE)
        return status;
    stereo_config config = config_from_options(given);
    config.queue_depth = given->live ? 1 : RING_QUEUE_DEPTH;
    status = session_open(&self->session, given, &params, &config, &self->video, true);
    return status == EXIT_DONE ? pass_video(self) : status;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count)
        return STOP(EXIT_USAGE, "stream takes no file name such as %s; use < and >, or pipes",
                    operands[0]);
    stream self = {.given = given, .write_lock = PTHREAD_MUTEX_INITIALIZER};
    const exit_status status = run_stream(&self);
    session_close(&self.session);
    stereo_video_reader_destroy(self.reader);
    stream_output_close(&self.output);
    return status;
}

const command STREAM_COMMAND = {
    .name = "stream",
    .operands = "",
    .purpose = "match side-by-side video in a pipe",
    .details = "Reads YUV4MPEG2 on stdin and writes it to stdout: 16-bit grey with the values of\n"
               "a disparity PNG, millimetres with --output depth, or colours with --preview -.\n"
               "Unless the range is given, it is estimated, and widens as the scene comes closer.\n"
               "Every frame is checked. Warnings and the summary go to stderr.\n"
               "\n"
               "Examples:\n"
               "  " EXAMPLE " |\n"
               "      ffmpeg -i - -c:v ffv1 disparity.mkv\n"
               "  " EXAMPLE " \\\n"
               "      --disparities 96 --preview - | ffplay -\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_STREAM,
    .run = run,
};
