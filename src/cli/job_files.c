#include "cli/job_files.h"

#include "io/preview.h"

static bool map_format_known(const char *path) {
    return disparity_format_of(path) != DISPARITY_FORMAT_UNKNOWN;
}

static const struct output_kind {
    const char *name, *endings;
    bool (*format_known)(const char *path);
    bool (*write)(output_file *file, const disparity_map *map, stereo_error *error);
    const char *batch_ending;
} KINDS[OUTPUT_COUNT] = {
    [OUTPUT_MAP] = {"output", ".png, .pfm or .tif", map_format_known, disparity_write, NULL},
    [OUTPUT_PREVIEW] = {"preview", ".png or .jpg", preview_format_known, preview_write, "png"},
};

job_files job_files_named(const options *given, const char *const *operands) {
    int inputs = given->side_by_side ? 1 : 2;
    return (job_files){
        .left = operands[0],
        .right = operands[inputs - 1],
        .outputs = {[OUTPUT_MAP] = operands[inputs], [OUTPUT_PREVIEW] = given->preview}};
}

const char *output_batch_ending(job_output output) {
    return KINDS[output].batch_ending;
}

static exit_status check_name(const job_files *files, int output) {
    const char *path = files->outputs[output], *name = KINDS[output].name;
    if (paths_collide(path, files->left) || paths_collide(path, files->right))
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

exit_status write_outputs(const job_files *files, const disparity_map *map) {
    output_file opened[OUTPUT_COUNT] = {0};
    stereo_error error;
    bool done = true;
    for (int i = 0; done && i < OUTPUT_COUNT; i++)
        if (files->outputs[i])
            done = output_open(&opened[i], files->outputs[i], &error) &&
                   KINDS[i].write(&opened[i], map, &error) && output_close(&opened[i], &error);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        done = done && output_publish(&opened[i], &error);
        output_release(&opened[i]);
    }
    return done ? EXIT_DONE : STOP(EXIT_FAILED, "%s", error.message);
}
