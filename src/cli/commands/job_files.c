#include "cli/commands/job_files.h"

#include "io/draw/preview.h"
#include "io/image/raster.h"

static bool map_format_known(const char *path) {
    return disparity_format_of(path) != DISPARITY_FORMAT_UNKNOWN;
}

static bool is_ply(const char *path) {
    return path_has_ending(path, ".ply");
}

static bool is_png(const char *path) {
    return path_has_ending(path, ".png");
}

static const struct output_kind {
    const char *name, *endings;
    bool (*format_known)(const char *path);
    const char *batch_ending;
} KINDS[OUTPUT_COUNT] = {
    [OUTPUT_MAP] = {"output", ".png, .pfm or .tif", map_format_known, NULL},
    [OUTPUT_PREVIEW] = {"preview", ".png or .jpg", preview_format_known, "png"},
    [OUTPUT_CONFIDENCE] = {"confidence file", ".png", is_png, "png"},
    [OUTPUT_DEPTH] = {"depth file", ".png, .pfm or .tif", map_format_known, NULL},
    [OUTPUT_CLOUD] = {"cloud", ".ply", is_ply, "ply"},
    [OUTPUT_RECTIFIED_LEFT] = {"rectified left image", ".png", is_png, "png"},
    [OUTPUT_RECTIFIED_RIGHT] = {"rectified right image", ".png", is_png, "png"},
};

job_files job_files_named(const options *given, const char *const *operands) {
    int inputs = given->side_by_side ? 1 : 2;
    return (job_files){.left = operands[0],
                       .right = operands[inputs - 1],
                       .calibration = {given->calib[0], given->calib[1]},
                       .outputs = {[OUTPUT_MAP] = operands[inputs],
                                   [OUTPUT_PREVIEW] = given->preview,
                                   [OUTPUT_CONFIDENCE] = given->confidence,
                                   [OUTPUT_DEPTH] = given->depth,
                                   [OUTPUT_CLOUD] = given->cloud,
                                   [OUTPUT_RECTIFIED_LEFT] = given->rectified_left,
                                   [OUTPUT_RECTIFIED_RIGHT] = given->rectified_right}};
}

const char *output_batch_ending(job_output output) {
    return KINDS[output].batch_ending;
}

static exit_status check_name(const job_files *files, int output) {
    const char *path = files->outputs[output], *name = KINDS[output].name;
    const char *const inputs[] = {files->left, files->right, files->calibration[0],
                                  files->calibration[1]};
    for (int i = 0; i < 4 && inputs[i]; i++)
        if (paths_collide(path, inputs[i]))
            return STOP(EXIT_USAGE, "the %s %s is also an input; give it another name", name, path);
    if (!KINDS[output].format_known(path))
        return STOP(EXIT_USAGE, "cannot tell the format of the %s %s; end its name in %s", name,
                    path, KINDS[output].endings);
    for (int other = 0; other < output; other++)
        if (files->outputs[other] && paths_collide(path, files->outputs[other]))
            return STOP(EXIT_USAGE, "the %s %s is also the %s; give it another name", name, path,
                        KINDS[other].name);
    return EXIT_DONE;
}

exit_status check_output_names(const job_files *files) {
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (files->outputs[i] && check_name(files, i) != EXIT_DONE)
            return EXIT_USAGE;
    return EXIT_DONE;
}

exit_status check_outputs(const job_files *files) {
    if (check_output_names(files) != EXIT_DONE)
        return EXIT_USAGE;
    stereo_error error;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (files->outputs[i] && !output_probe(files->outputs[i], &error))
            return STOP(EXIT_FAILED, "%s", error.message);
    return EXIT_DONE;
}

static bool write_output(job_output output, output_file *file, job_results results,
                         stereo_error *error) {
    const scene *seen = results.scene;
    switch (output) {
    case OUTPUT_PREVIEW:
        return preview_write(file, results.map, error);
    case OUTPUT_CONFIDENCE:
        return picture_write(file,
                             &(image){.width = results.map->width,
                                      .height = results.map->height,
                                      .grey = results.map->confidence},
                             error);
    case OUTPUT_DEPTH:
        return depth_write(file, &seen->points, error);
    case OUTPUT_CLOUD:
        return cloud_write(file, &seen->points, &seen->views[0], error);
    case OUTPUT_RECTIFIED_LEFT:
    case OUTPUT_RECTIFIED_RIGHT:
        return picture_write(file, &seen->views[output == OUTPUT_RECTIFIED_RIGHT], error);
    default:
        return disparity_write(file, results.map, error);
    }
}

exit_status write_outputs(const job_files *files, job_results results) {
    output_file opened[OUTPUT_COUNT] = {0};
    stereo_error error;
    bool done = true;
    for (int i = 0; done && i < OUTPUT_COUNT; i++)
        if (files->outputs[i])
            done = output_open(&opened[i], files->outputs[i], &error) &&
                   write_output(i, &opened[i], results, &error) && output_close(&opened[i], &error);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        done = done && output_publish(&opened[i], &error);
        output_release(&opened[i]);
    }
    return done ? EXIT_DONE : STOP(EXIT_FAILED, "%s", error.message);
}
