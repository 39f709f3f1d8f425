/* Frames a second through the library's queue, from host memory to host memory, and the process's
 * memory along the way. The options are those of `stereo bench`; the default is 1920x1080x128.
 * usage: stream_rate [options] [FRAMES [QUEUE_DEPTH]] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands/session.h"
#include "options/matching_options.h"
#include "report/clock.h"
#include "report/match_report.h"
#include "workbench.h"

/* Two scenes take turns, into an odd number of maps, so a map that was not written is wrong.
 * Comparing all of each map would take as long as matching it: each frame has another stripe
 * compared, and the last ones are compared whole. */
enum {
    SCENES = 2,
    MAPS = 9,
    STRIPES = 61
};

typedef struct streamer {
    stereo_matcher *matcher;
    int depth;
    size_t pixels;
    session reference;
    match_record record;
    void *scenes[SCENES][2];
    const stereo_result *expected[SCENES];
    void *maps[MAPS];
} streamer;

static stereo_error error;

static void take_buffer(streamer *self, size_t bytes, void **buffer) {
    require(stereo_matcher_buffer(self->matcher, bytes, buffer, &error), &error);
}

static void copy_view(streamer *self, const stereo_image *view, void **copy) {
    take_buffer(self, self->pixels, copy);
    memcpy(*copy, view->pixels, self->pixels);
}

static void create_matcher(streamer *self, const options *given, const stereo_result *expected) {
    stereo_config config = config_from_options(given);
    config.width = given->size.width;
    config.height = given->size.height;
    config.rig = expected->rig;
    config.queue_depth = self->depth;
    require(stereo_matcher_create(&config, expected->params, &self->matcher, &error), &error);
}

static void prepare(streamer *self, const options *given, const stereo_params *params) {
    const stereo_config config = reference_config(given);
    if (session_open(&self->reference, given, params, &config, NULL, false))
        exit(EXIT_FAILURE);
    self->pixels = (size_t)given->size.width * (size_t)given->size.height;
    const int lowest = params->min_disparity == STEREO_AUTO ? 0 : params->min_disparity;
    for (int scene = 0; scene < SCENES; scene++) {
        stereo_pair *pair;
        const loaded_calibration *calibration;
        require(stereo_pair_synthesize(given->size.width, given->size.height, lowest,
                                       params->disparities - scene * params->disparities / 4, &pair,
                                       &error),
                &error);
        if (session_calibrate(&self->reference, pair, &calibration) ||
            session_process(&self->reference, pair, &self->expected[scene]))
            exit(EXIT_FAILURE);
        self->record = record_match(given, pair, calibration, self->expected[scene]);
        if (!self->matcher)
            create_matcher(self, given, self->expected[scene]);
        copy_view(self, pair->left, &self->scenes[scene][0]);
        copy_view(self, pair->right, &self->scenes[scene][1]);
        stereo_pair_free(pair);
    }
    for (int i = 0; i < MAPS; i++)
        take_buffer(self, self->pixels * sizeof(int16_t), &self->maps[i]);
}

static bool stripe_is_right(const streamer *self, int frame, int stripe, int stripes) {
    size_t pixels = self->pixels;
    size_t begin = pixels * stripe / stripes, end = pixels * (stripe + 1) / stripes;
    const int16_t *map = self->maps[frame % MAPS];
    const int16_t *expected = self->expected[frame % SCENES]->disparity;
    return memcmp(map + begin, expected + begin, (end - begin) * sizeof(int16_t)) == 0;
}

/* Returns whether every stripe was right. */
static bool stream(streamer *self, int first, int end) {
    bool right = true;
    for (int submitted = first, done = first; done < end; done++) {
        for (; submitted < end && submitted - done < self->depth; submitted++) {
            void *const *views = self->scenes[submitted % SCENES];
            const stereo_frame frame = {.size = sizeof frame,
                                        .left = views[0],
                                        .right = views[1],
                                        .disparity = self->maps[submitted % MAPS]};
            require(stereo_submit(self->matcher, &frame, &error), &error);
        }
        require(stereo_wait(self->matcher, &error), &error);
        right &= stripe_is_right(self, done, done % STRIPES, STRIPES);
    }
    return right;
}

static long resident_kilobytes(void) {
    long pages = -1;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1)
        exit(EXIT_FAILURE);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

int main(int argc, char **argv) {
    options given = {0};
    command_line line;
    stereo_params params;
    if (parse_command_line(option_table(), argc, argv, &given, &line))
        return EXIT_USAGE;
    given.size = given.size.width ? given.size : (extent){1920, 1080};
    if (is_automatic(&given, "disparities"))
        settings_put(&given.settings, "disparities", "128");
    int frames = line.operand_count > 0 ? atoi(line.operands[0]) : 10000;
    int warm_up = MAPS + frames / 20; /* which also makes every map resident */
    streamer self = {.depth = line.operand_count > 1 ? atoi(line.operands[1]) : 3};
    if (frames < MAPS || self.depth < 1 || check_matching_options(&given, &params))
        return STOP(EXIT_USAGE, "usage: stream_rate [options] [FRAMES [QUEUE_DEPTH]]");
    prepare(&self, &given, &params);

    bool verified = stream(&self, 0, warm_up);
    long before = resident_kilobytes();
    double start = clock_ms();
    verified &= stream(&self, warm_up, warm_up + frames);
    double seconds = (clock_ms() - start) / 1000;
    long after = resident_kilobytes();
    for (int frame = warm_up + frames - MAPS; frame < warm_up + frames; frame++)
        verified &= stripe_is_right(&self, frame, 0, 1);

    stereo_matcher_describe(self.matcher, &self.record.matcher);
    printf("size      %dx%dx%d\n", given.size.width, given.size.height, params.disparities);
    print_setup(&self.record);
    printf("rate      %.0f frames a second over %d, queue depth %d\n", frames / seconds, frames,
           self.depth);
    printf("memory    %ld KiB resident before, %ld KiB after\n", before, after);
    printf("verified  %s\n", verified ? "yes" : "NO");
    stereo_matcher_destroy(self.matcher);
    session_close(&self.reference);
    return verified ? EXIT_DONE : EXIT_DIFFERENT;
}
