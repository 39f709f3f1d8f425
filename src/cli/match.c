/* The main job: stereo LEFT RIGHT OUT. */
#include <stdlib.h>

#include "cli/clock.h"
#include "cli/command.h"
#include "cli/job_files.h"
#include "cli/map_checks.h"
#include "cli/matching.h"

typedef struct match_job {
    const options *given;
    job_files files;
    match_setup setup;
    image_pair pair;
    disparity_map map;
    stereo_matcher_info info;
    map_counts counts;
    map_difference difference;
    double match_ms, total_ms;
} match_job;

static bool writes_png(const match_job *job) {
    return disparity_format_of(job->files.outputs[OUTPUT_MAP]) == DISPARITY_FORMAT_PNG;
}

static const char *decoding_rule(const match_job *job, const png_encoding *encoding) {
    return writes_png(job) ? encoding->formula : FLOAT_FORMULA;
}

static void print_json(const match_job *job) {
    png_encoding encoding = png_encoding_for(&job->map);
    json_object object = {0};
    json_string(&object, "left", job->files.left);
    json_string(&object, "right", job->files.right);
    json_string(&object, "output", job->files.outputs[OUTPUT_MAP]);
    json_string(&object, "preview", job->files.outputs[OUTPUT_PREVIEW]);
    json_setup(&object, &job->setup, &job->info);
    json_boolean(&object, "range_estimated", range_is_estimated(job->given));
    json_integer(&object, "input_bits", job->pair.bits);
    json_number(&object, "match_ms", job->match_ms);
    json_number(&object, "total_ms", job->total_ms);
    json_number(&object, "valid_percent", job->counts.valid_percent);
    json_integer(&object, "scale", writes_png(job) ? encoding.scale : 1);
    json_integer(&object, "offset", writes_png(job) ? encoding.offset : 0);
    json_string(&object, "formula", decoding_rule(job, &encoding));
    if (job->given->verify) {
        json_boolean(&object, "verified", !job->difference.pixels);
        json_integer(&object, "differing_pixels", (int64_t)job->difference.pixels);
    }
    if (job->difference.pixels) {
        json_integer(&object, "first_difference_x", job->difference.x);
        json_integer(&object, "first_difference_y", job->difference.y);
    }
    json_end(&object);
}

static void print_summary(const match_job *job) {
    const disparity_map *map = &job->map;
    png_encoding encoding = png_encoding_for(map);
    printf("size      %dx%d, %d-bit\n", map->width, map->height, job->pair.bits);
    printf("range     %d to %d%s\n", map->lowest, map->highest,
           range_is_estimated(job->given) ? " (estimated)" : "");
    printf("method    %s, %s\n", keyword_for(METHOD_NAMES, (int)job->setup.params.method),
           keyword_for(PRESET_NAMES, (int)job->setup.preset));
    printf("back end  %s on %s%s%s\n", keyword_for(BACKEND_NAMES, (int)job->info.backend),
           job->info.device, *job->info.variant ? ", variant " : "", job->info.variant);
    printf("time      %.1f ms in all, %.1f ms to set up and match\n", job->total_ms, job->match_ms);
    printf("valid     %.1f%% of the pixels\n", job->counts.valid_percent);
    if (job->given->verify)
        printf("verify    %zu of %zu pixels differ from the reference\n", job->difference.pixels,
               disparity_pixels(map));
    printf("output    %s (%s)\n", job->files.outputs[OUTPUT_MAP], decoding_rule(job, &encoding));
    if (job->files.outputs[OUTPUT_PREVIEW])
        printf("preview   %s\n", job->files.outputs[OUTPUT_PREVIEW]);
}

static void print_warnings(const match_job *job) {
    warn_of_short_range(job->given, &job->setup.params, &job->counts);
    png_encoding encoding = png_encoding_for(&job->map);
    if (writes_png(job) && !encoding.is_kitti)
        WARN("the range %d to %d does not fit KITTI's encoding, so %s has another scale or offset "
             "(%s); decode it that way, or write a .pfm",
             job->map.lowest, job->map.highest, job->files.outputs[OUTPUT_MAP], encoding.formula);
}

static exit_status verify(match_job *job) {
    disparity_map reference;
    exit_status status = match_reference(&job->setup, &job->pair, &reference);
    if (status == EXIT_DONE)
        job->difference = compare_with_reference(job->map.values, &reference);
    free(reference.values);
    return status;
}

static bool read_input(match_job *job, image_content content, stereo_error *error) {
    if (job->given->side_by_side)
        return pair_read_side_by_side(job->files.left, content, &job->pair, error);
    return pair_read(job->files.left, job->files.right, content, &job->pair, error);
}

static exit_status compute(match_job *job) {
    stereo_error error;
    if (!read_input(job, IMAGE_GREY, &error))
        return STOP(EXIT_FAILED, "%s", error.message);
    exit_status status = setup_for_pair(job->given, &job->pair, &job->setup);
    if (status != EXIT_DONE)
        return status;
    double start = now_ms();
    status = match_pair(&job->setup, &job->pair, &job->map, &job->info);
    job->match_ms = now_ms() - start;
    return status == EXIT_DONE && job->given->verify ? verify(job) : status;
}

static exit_status conclude(match_job *job) {
    job->counts = count_pixels(&job->map);
    print_warnings(job);
    (job->given->json ? print_json : print_summary)(job);
    return report_difference(&job->difference);
}

static exit_status run(const options *given, int operand_count, const char *const *operands) {
    int inputs = given->side_by_side ? 1 : 2;
    if (operand_count != inputs + 1)
        return STOP(EXIT_USAGE,
                    "expected %d file names but got %d\n"
                    "usage: stereo [options] LEFT RIGHT OUT, or --side-by-side PAIR OUT; "
                    "stereo --help has examples",
                    inputs + 1, operand_count);
    double start = now_ms();
    match_job job = {
        .given = given,
        .files = {.left = operands[0],
                  .right = operands[inputs - 1],
                  .outputs = {[OUTPUT_MAP] = operands[inputs], [OUTPUT_PREVIEW] = given->preview}}};
    exit_status status = setup_from_options(given, &job.setup);
    if (status == EXIT_DONE)
        status = check_outputs(&job.files);
    if (status == EXIT_DONE)
        status = compute(&job);
    if (status == EXIT_DONE)
        status = write_outputs(&job.files, &job.map);
    job.total_ms = now_ms() - start;
    if (status == EXIT_DONE)
        status = conclude(&job);
    free(job.map.values);
    pair_free(&job.pair);
    return status;
}

const command MATCH_COMMAND = {
    .operands = "LEFT RIGHT OUT",
    .purpose = "match a rectified pair",
    .details =
        "LEFT and RIGHT are PNG, JPEG, TIFF, BMP, PGM or PPM. OUT is the left view's disparity:\n"
        "  .png  16-bit, disparity x 256, 0 for invalid (KITTI); dark in a viewer\n"
        "  .pfm  floats, +infinity for invalid (Middlebury)\n"
        "  .tif  the same floats, for image editors and GIS tools\n"
        "Single options override the preset, in any order.\n"
        "\n"
        "Examples:\n"
        "  stereo left.png right.png out.png --preview colour.png\n"
        "  stereo left.png right.png out.pfm --disparities 128 --window 11\n"
        "  stereo left.png right.png out.pfm --min-disparity -16 --disparities 80\n"
        "  stereo --side-by-side pair.jpg out.png\n"
        "  stereo left.png right.png out.png --backend opencl --verify\n"
        "\n"
        "Exit status: 0 done, 1 failed, 2 wrong usage, 3 --verify found a difference.\n",
    .option_groups = GROUP_GENERAL | GROUP_MATCHING | GROUP_ONE_PAIR,
    .run = run,
};
