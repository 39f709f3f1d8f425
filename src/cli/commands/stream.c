/* stereo stream: side-by-side video on stdin, disparity video on stdout. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stereo/video.h>

#include "cli/commands/command.h"
#include "cli/commands/frame_ring.h"
#include "cli/commands/interrupt.h"
#include "cli/diagnose.h"
#include "cli/map_checks.h"
#include "cli/matching.h"
#include "core/clock.h"

#define EXAMPLE "ffmpeg -v error -i pair.mp4 -strict -1 -f yuv4mpegpipe - | stereo stream"

typedef struct stream {
    const options *given;
    match_setup setup;
    camera_shelf shelf;
    stereo_diagnosis diagnosis; /* of the first frame */
    stereo_matcher_info info;
    conveyor conveyor;
    image_pair pairs[CONVEYOR_SLOTS];
    disparity_map maps[CONVEYOR_SLOTS];

    stereo_video_reader *reader;
    stereo_video_info video;
    stereo_status last_read;
    stereo_error read_error;

    FILE *output;
    stereo_video_writer *writer;
    pthread_mutex_t write_lock; /* held while a frame is written and counted */
    exit_status write_status;
    bool output_closed;
    _Atomic int64_t frames;
    double start_ms;
} stream;

static bool read_pair(stream *self, image_pair *pair) {
    self->last_read =
        stereo_video_read(self->reader, pair->left.grey, pair->right.grey, &self->read_error);
    if (self->last_read)
        return false;
    const bool deep = self->video.sample == STEREO_SAMPLE_UINT16;
    pair->left.width = pair->right.width = self->video.width;
    pair->left.height = pair->right.height = self->video.height;
    pair->left.sample_bytes = pair->right.sample_bytes = 1 + deep;
    pair->bits = deep ? 16 : 8;
    const size_t count = image_pixels(&pair->left);
    if (deep &&
        !(image_is_shallow(pair->left.grey, count) && image_is_shallow(pair->right.grey, count)))
        pair_find_bits(pair);
    pair_narrow(pair);
    return true;
}

static bool read_frame(void *user, int slot) {
    stream *self = user;
    return read_pair(self, &self->pairs[slot]);
}

/* A reader that has seen enough closes the pipe, which is no failure. */
static bool write_map(stream *self, const disparity_map *map) {
    const stereo_result result = {.width = map->width,
                                  .height = map->height,
                                  .output = STEREO_OUTPUT_FIXED16,
                                  .disparity = map->values,
                                  .params = &self->setup.params};
    stereo_error error;
    const stereo_status status = stereo_video_write(self->writer, &result, &WARNINGS, &error);
    self->output_closed = status == STEREO_ERROR_CLOSED;
    if (!self->output_closed)
        self->write_status = exit_for(status, &error);
    return !status;
}

static exit_status verify(const stream *self, int slot) {
    map_difference difference;
    exit_status status =
        verify_map(&self->setup, &self->pairs[slot], &self->maps[slot], &difference);
    return status == EXIT_DONE ? report_difference(&difference) : status;
}

static bool write_frame(void *user, int slot) {
    stream *self = user;
    pthread_mutex_lock(&self->write_lock);
    const bool written = write_map(self, &self->maps[slot]);
    self->frames += written;
    pthread_mutex_unlock(&self->write_lock);
    if (!written)
        return false;
    if (self->frames == 1) {
        map_counts counts = count_pixels(&self->maps[slot]);
        warn_of_short_range(self->given, &self->setup.params, &counts, &self->diagnosis);
    }
    if (self->given->verify)
        self->write_status = verify(self, slot);
    return self->write_status == EXIT_DONE;
}

static stereo_status make_slot(stream *self, int slot, stereo_error *error) {
    image_pair *pair = &self->pairs[slot];
    disparity_map *map = &self->maps[slot];
    stereo_matcher *matcher = self->conveyor.matcher;
    *map = map_for(&self->setup);
    void *values = NULL;
    size_t view_bytes = self->video.view_bytes;
    stereo_status status = stereo_matcher_buffer(matcher, view_bytes, &pair->left.grey, error);
    if (!status)
        status = stereo_matcher_buffer(matcher, view_bytes, &pair->right.grey, error);
    if (!status)
        status = stereo_matcher_buffer(matcher, disparity_pixels(map) * sizeof *map->values,
                                       &values, error);
    map->values = values;
    self->conveyor.frames[slot] = frame_of(pair, map->values);
    return status;
}

static stereo_status make_matcher(stream *self, const image_pair *first, stereo_error *error) {
    conveyor *plan = &self->conveyor;
    *plan = (conveyor){.read = read_frame, .write = write_frame, .user = self};
    self->pairs[0] = *first;
    self->setup.config.queue_depth = CONVEYOR_QUEUE_DEPTH;
    stereo_status status =
        stereo_matcher_create(&self->setup.config, &self->setup.params, &plan->matcher, error);
    for (int slot = 0; !status && slot < CONVEYOR_SLOTS; slot++)
        status = make_slot(self, slot, error);
    if (status)
        return status;
    memcpy(self->pairs[0].left.grey, first->left.grey, image_pixels(&first->left));
    memcpy(self->pairs[0].right.grey, first->right.grey, image_pixels(&first->right));
    self->info.size = sizeof self->info;
    stereo_matcher_describe(plan->matcher, &self->info);
    /* The CPU matches as a frame is submitted, so a deeper queue would only hold results back. */
    plan->queue_depth = self->info.backend == STEREO_BACKEND_OPENCL ? CONVEYOR_QUEUE_DEPTH : 1;
    return STEREO_OK;
}

/* The first frame settles the range, so it is read before there is a matcher to lend buffers. */
static exit_status start(stream *self, image_pair *first) {
    stereo_error error;
    self->video.size = sizeof self->video;
    if (stereo_video_reader_create(stdin, &self->reader, &self->video, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    first->left.grey = malloc(self->video.view_bytes);
    first->right.grey = malloc(self->video.view_bytes);
    if (!first->left.grey || !first->right.grey)
        return STOP(EXIT_FAILED, "there is not enough memory for a frame; shrink the video");
    if (!read_pair(self, first))
        return STOP(EXIT_FAILED, "%s", self->read_error.message);
    exit_status status = setup_for_pair(self->given, first, &self->setup);
    if (status == EXIT_DONE && given_or(self->given->diagnose, true))
        status = diagnose(self->given, &self->setup, first, &self->diagnosis);
    return status == EXIT_DONE ? exit_for(make_matcher(self, first, &error), &error) : status;
}

static void print_report(const stream *self) {
    stereo_encoding encoding = disparity_encoding(NULL, &self->setup.params);
    double total_ms = now_ms() - self->start_ms, rate = 1000 * (double)self->frames / total_ms;
    if (self->given->json) {
        json_object object = {0};
        json_setup(&object, &self->setup, &self->info);
        json_boolean(&object, "range_estimated", range_is_estimated(self->given));
        json_integer(&object, "frames", self->frames);
        json_number(&object, "total_ms", total_ms);
        json_integer(&object, "scale", encoding.scale);
        json_integer(&object, "offset", encoding.offset);
        json_string(&object, "formula", encoding.formula);
        json_end(&object);
        return;
    }
    printf("size      %dx%d\n", self->maps->width, self->maps->height);
    print_range(self->given, &self->setup);
    print_setup(&self->setup, &self->info);
    printf("frames    %" PRId64 ", %.1f a second\n", self->frames, rate);
    printf("output    %s\n", self->given->preview ? "colours, with a legend" : encoding.formula);
}

/* Lets the frame that is being written end whole, unless its reader has stalled. */
static void report_on_interrupt(void *user) {
    stream *self = user;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_timedlock(&self->write_lock, &deadline);
    print_report(self);
    flush_report();
}

static exit_status convey(stream *self) {
    stereo_error error;
    if (stereo_video_writer_create(
            self->output, self->given->preview ? STEREO_FILE_PREVIEW : STEREO_FILE_DISPARITY,
            &self->video, &self->writer, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    self->start_ms = now_ms();
    set_interrupt_hook(report_on_interrupt, self);
    exit_status status = conveyor_run(&self->conveyor);
    set_interrupt_hook(NULL, NULL);
    if (status != EXIT_DONE || self->write_status != EXIT_DONE || self->output_closed)
        return status != EXIT_DONE ? status : self->write_status;
    if (self->last_read == STEREO_ERROR_READ)
        return STOP(EXIT_FAILED, "%s", self->read_error.message);
    print_report(self);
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
        return STOP(EXIT_FAILED, "cannot write to standard output: %s; open it", strerror(errno));
    return EXIT_DONE;
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    if (operand_count)
        return STOP(EXIT_USAGE, "stream takes no file name such as %s; use < and >, or pipes",
                    operands[0]);
    if (given->preview && strcmp(given->preview, "-") != 0)
        return STOP(EXIT_USAGE, "stream writes to standard output only; use --preview -");
    stream self = {
        .given = given, .shelf = CAMERA_SHELF_INITIALIZER, .write_lock = PTHREAD_MUTEX_INITIALIZER};
    image_pair first = {0};
    exit_status status = setup_from_options(given, &self.setup);
    self.setup.shelf = &self.shelf;
    if (status == EXIT_DONE)
        status = open_streams(&self);
    if (status == EXIT_DONE)
        status = start(&self, &first);
    pair_free(&first);
    if (status == EXIT_DONE)
        status = convey(&self);
    stereo_matcher_destroy(self.conveyor.matcher);
    camera_shelf_empty(&self.shelf);
    stereo_video_writer_destroy(self.writer);
    stereo_video_reader_destroy(self.reader);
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
