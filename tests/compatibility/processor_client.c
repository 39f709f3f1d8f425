/* A client of the processor and of libstereo-io. It writes files into the current folder. Its maps
 * are of the raw preset, whose bytes never change. */
#include <stereo/parameters.h>
#include <stereo/score.h>
#include <stereo/timing.h>
#include <stereo/video.h>

#include "client.h"

static const stereo_config ON_CPU = {.size = sizeof ON_CPU, .backend = STEREO_BACKEND_CPU};

static stereo_params raw_params(void) {
    static const stereo_setting settings[] = {{"preset", "raw"}, {"disparities", "32"}};
    GUARDED(stereo_params, params);
    check(stereo_params_parse(&params.it, settings, 2, &error));
    check(stereo_params_set(&params.it, "min_disparity", "2", &error));
    double window = 0;
    check(stereo_params_get(&params.it, "window", &window, &error));
    GUARDED(stereo_param_info, info);
    check(stereo_param_describe(0, &info.it, &error));
    printf("window %g, first %s, guards %08x %08x\n", window, info.it.name, GUARD_OF(params),
           GUARD_OF(info));
    return params.it;
}

static stereo_processor *create_processor(unsigned outputs, int video) {
    const stereo_params params = raw_params();
    GUARDED(stereo_processor_options, options);
    options.it.config = &ON_CPU;
    options.it.outputs = outputs;
    options.it.video = video;
    stereo_processor *processor = NULL;
    check(stereo_processor_create(&params, &options.it, &processor, &error));
    return processor;
}

static stereo_image grey_image(const void *pixels, stereo_sample sample) {
    return (stereo_image){
        sizeof(stereo_image), WIDTH, HEIGHT, STEREO_LAYOUT_GREY, sample, pixels, 0};
}

static void print_result(const stereo_result *result) {
    GUARDED(stereo_coverage, coverage);
    stereo_result_coverage(result, &coverage.it);
    printf("%dx%d, %d bits, map %08x, valid %.2f, guard %08x\n", result->width, result->height,
           result->input_bits, checksum(result->disparity, sizeof(float[HEIGHT][WIDTH])),
           coverage.it.valid, GUARD_OF(coverage));
}

static stereo_calibration load_calibration(void) {
    const char *const path = "calib.txt";
    FILE *file = fopen(path, "w");
    check(file ? STEREO_OK : STEREO_ERROR_WRITE);
    fputs("cam0=[400 0 160; 0 400 96; 0 0 1]\ncam1=[400 0 160; 0 400 96; 0 0 1]\ndoffs=0\n"
          "baseline=125\nwidth=320\nheight=192\n",
          file);
    fclose(file);
    const stereo_calibration_request request = {
        .size = sizeof request, .paths = &path, .path_count = 1, .width = WIDTH, .height = HEIGHT};
    GUARDED(stereo_calibration, calibration);
    GUARDED(stereo_calibration_info, info);
    check(stereo_calibration_load(&request, NULL, &calibration.it, &info.it, &error));
    check(stereo_calibration_resize(&calibration.it, WIDTH, HEIGHT, &error));
    printf("%s, unit %d, guards %08x %08x\n", info.it.format, info.it.has_unit,
           GUARD_OF(calibration), GUARD_OF(info));
    return calibration.it;
}

static void score_saved_map(const char *path, const stereo_result *result) {
    const stereo_map_request request = {.size = sizeof request, .path = path};
    const stereo_image truth = grey_image(result->disparity, STEREO_SAMPLE_FLOAT);
    stereo_image *map = NULL;
    GUARDED(stereo_encoding, encoding);
    GUARDED(stereo_score, score);
    check(stereo_map_load(&request, NULL, &map, &encoding.it, &error));
    check(stereo_score_map(map, &truth, NULL, NULL, &score.it, &error));
    printf("%s, %zu valid, error %g, guards %08x %08x\n", encoding.it.formula,
           score.it.valid_pixels, score.it.mean_error_valid, GUARD_OF(encoding), GUARD_OF(score));
    stereo_image_free(map);
}

static void process_and_save(void) {
    stereo_processor *processor =
        create_processor(STEREO_WANT_DEPTH | STEREO_WANT_POINTS | STEREO_WANT_RECTIFIED, 0);
    const stereo_image views[] = {grey_image(deep_left, STEREO_SAMPLE_UINT16),
                                  grey_image(deep_right, STEREO_SAMPLE_UINT16)};
    const stereo_calibration calibration = load_calibration();
    GUARDED(stereo_pair, pair);
    pair.it.left = &views[0];
    pair.it.right = &views[1];
    pair.it.calibration = &calibration;
    const stereo_result *result = NULL;
    check(stereo_process(processor, &pair.it, &result, &error));
    print_result(result);
    printf("%zu points, depth %.4f\n", stereo_result_point_count(result),
           result->depth[HEIGHT / 2 * WIDTH + WIDTH / 2]);

    const stereo_file files[] = {{STEREO_FILE_DISPARITY, "map.png"},
                                 {STEREO_FILE_RECTIFIED_LEFT, "left.png"},
                                 {STEREO_FILE_RECTIFIED_RIGHT, "right.png"}};
    check(stereo_check_writable(files, 3, &error));
    check(stereo_result_save_all(result, files, 3, NULL, &error));
    score_saved_map("map.png", result);
    stereo_result_release(result);

    stereo_pair *saved = NULL;
    check(stereo_pair_load("left.png", "right.png", NULL, &saved, &error));
    saved->calibration = &calibration;
    check(stereo_process(processor, saved, &result, &error));
    print_result(result);
    stereo_pair_free(saved);
    stereo_processor_destroy(processor);
}

static FILE *side_by_side_video(void) {
    FILE *video = tmpfile();
    check(video ? STEREO_OK : STEREO_ERROR_WRITE);
    fprintf(video, "YUV4MPEG2 W%d H%d F30:1 Cmono\nFRAME Xpts=1\n", 2 * WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++) {
        fwrite(left[y], WIDTH, 1, video);
        fwrite(right[y], WIDTH, 1, video);
    }
    rewind(video);
    return video;
}

static void process_video(void) {
    static uint8_t pixels[2][HEIGHT][WIDTH];
    static char written[3 * HEIGHT * WIDTH];
    FILE *in = side_by_side_video(), *out = fmemopen(written, sizeof written, "w");
    stereo_video_reader *reader = NULL;
    stereo_video_writer *writer = NULL;
    GUARDED(stereo_video_info, info);
    check(stereo_video_reader_create(in, &reader, &info.it, &error));
    check(stereo_video_writer_create(out, STEREO_FILE_DISPARITY, &info.it, &writer, &error));
    stereo_processor *processor = create_processor(0, 1);
    const stereo_image views[] = {grey_image(pixels[0], info.it.sample),
                                  grey_image(pixels[1], info.it.sample)};
    const stereo_pair pair = {.size = sizeof pair, .left = &views[0], .right = &views[1]};
    while (stereo_video_read(reader, pixels[0], pixels[1], &error) == STEREO_OK) {
        const stereo_result *result = NULL;
        check(stereo_processor_submit(processor, &pair, &error));
        check(stereo_processor_wait(processor, &result, &error));
        check(stereo_video_write_tagged(writer, result, stereo_video_tags(reader), NULL, &error));
        print_result(result);
        stereo_result_release(result);
    }
    printf("video %08x, guard %08x\n", checksum(written, sizeof written), GUARD_OF(info));
    stereo_processor_destroy(processor);
    stereo_video_writer_destroy(writer);
    stereo_video_reader_destroy(reader);
    fclose(out);
    fclose(in);
}

static void time_a_matcher(void) {
    static float map[HEIGHT][WIDTH];
    const stereo_params params = raw_params();
    stereo_config config = ON_CPU;
    config.width = WIDTH;
    config.height = HEIGHT;
    const stereo_frame frame = {
        .size = sizeof frame, .left = left, .right = right, .disparity = map};
    stereo_matcher *matcher = NULL;
    check(stereo_matcher_create(&config, &params, &matcher, &error));
    check(stereo_match(matcher, &frame, &error));
    GUARDED(stereo_timing, timing);
    GUARDED(stereo_difference, difference);
    timing.it.wanted_runs = 2;
    check(stereo_matcher_time(matcher, &frame, &timing.it, &difference.it, &error));
    printf("%d runs, %zu differ, guards %08x %08x\n", timing.it.runs, difference.it.pixels,
           GUARD_OF(timing), GUARD_OF(difference));
    stereo_matcher_destroy(matcher);
}

int main(void) {
    draw_pair();
    process_and_save();
    process_video();
    time_a_matcher();
    for (stereo_finding finding = STEREO_FINDING_NONE; finding <= STEREO_FINDING_MOSAIC; finding++)
        puts(stereo_finding_name(finding));
    return 0;
}
