/* Frames a second through the library's queue, from host memory to host memory, and the process's
 * memory along the way. The options are those of `stereo bench`; the default is 1920x1080x128.
 * usage: stream_rate [options] [FRAMES [QUEUE_DEPTH]] */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/matching.h"
#include "core/clock.h"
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
    image_pair scenes[SCENES];
    disparity_map expected[SCENES];
    void *maps[MAPS];
} streamer;

static stereo_error error;

static void take_buffer(streamer *self, size_t bytes, void **buffer) {
    require(stereo_matcher_buffer(self->matcher, bytes, buffer, &error), &error);
}

static void copy_view(streamer *self, const image *view, image *copy) {
    take_buffer(self, image_pixels(view), &copy->grey);
    memcpy(copy->grey, view->grey, image_pixels(view));
}

static void prepare(streamer *self, const options *given, match_setup *setup) {
    for (int scene = 0; scene < SCENES; scene++) {
        image_pair pair;
        if (!synthesize_pair(given->size.width, given->size.height, setup->params.min_disparity,
                             given->disparities - scene * given->disparities / 4, &pair) ||
            setup_for_pair(given, &pair, setup) ||
            match_reference(setup, &pair, &self->expected[scene]))
            exit(EXIT_FAILURE);
        setup->config.queue_depth = self->depth;
        if (!self->matcher)
            require(stereo_matcher_create(&setup->config, &setup->params, &self->matcher, &error),
                    &error);
        copy_view(self, &pair.left, &self->scenes[scene].left);
        copy_view(self, &pair.right, &self->scenes[scene].right);
        pair_free(&pair);
    }
    for (int i = 0; i < MAPS; i++)
        take_buffer(self, disparity_pixels(self->expected) * sizeof(int16_t), &self->maps[i]);
}

static bool stripe_is_right(const streamer *self, int frame, int stripe, int stripes) {
    size_t pixels = disparity_pixels(self->expected);
    size_t begin = pixels * stripe / stripes, end = pixels * (stripe + 1) / stripes;
    const int16_t *map = self->maps[frame % MAPS];
    return memcmp(map + begin, self->expected[frame % SCENES].values + begin,
                  (end - begin) * sizeof(int16_t)) == 0;
}

/* Returns whether every stripe was right. */
static bool stream(streamer *self, int first, int end) {
    bool right = true;
    for (int submitted = first, done = first; done < end; done++) {
        for (; submitted < end && submitted - done < self->depth; submitted++) {
            stereo_frame frame =
                frame_of(&self->scenes[submitted % SCENES], self->maps[submitted % MAPS]);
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
    match_setup setup;
    if (parse_command_line(OPTION_TABLE, argc, argv, &given, &line))
        return EXIT_USAGE;
    given.size = given.size.width ? given.size : (extent){1920, 1080};
    given.disparities = range_is_estimated(&given) ? 128 : given.disparities;
    int frames = line.operand_count > 0 ? atoi(line.operands[0]) : 10000;
    int warm_up = MAPS + frames / 20; /* which also makes every map resident */
    streamer self = {.depth = line.operand_count > 1 ? atoi(line.operands[1]) : 3};
    if (frames < MAPS || self.depth < 1 || setup_from_options(&given, &setup))
        return STOP(EXIT_USAGE, "usage: stream_rate [options] [FRAMES [QUEUE_DEPTH]]");
    prepare(&self, &given, &setup);

    bool verified = stream(&self, 0, warm_up);
    long before = resident_kilobytes();
    double start = now_ms();
    verified &= stream(&self, warm_up, warm_up + frames);
    double seconds = (now_ms() - start) / 1000;
    long after = resident_kilobytes();
    for (int frame = warm_up + frames - MAPS; frame < warm_up + frames; frame++)
        verified &= stripe_is_right(&self, frame, 0, 1);

    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(self.matcher, &info);
    printf("size      %dx%dx%d\n", given.size.width, given.size.height, given.disparities);
    print_setup(&setup, &info);
    printf("rate      %.0f frames a second over %d, queue depth %d\n", frames / seconds, frames,
           self.depth);
    printf("memory    %ld KiB resident before, %ld KiB after\n", before, after);
    printf("verified  %s\n", verified ? "yes" : "NO");
    stereo_matcher_destroy(self.matcher);
    for (int scene = 0; scene < SCENES; scene++)
        free(self.expected[scene].values);
    return verified ? EXIT_DONE : EXIT_DIFFERENT;
}
