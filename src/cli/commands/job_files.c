#include "cli/commands/job_files.h"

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
    if (output == OUTPUT_MAP || output == OUTPUT_DEPTH)
        return NULL;
    return output == OUTPUT_CLOUD ? "ply" : "png";
}

static void list_outputs(const job_files *files, stereo_file list[OUTPUT_COUNT]) {
    for (int i = 0; i < OUTPUT_COUNT; i++)
        list[i] = (stereo_file){(stereo_file_kind)i, files->outputs[i]};
}

exit_status check_output_names(const job_files *files) {
    const char *const inputs[] = {files->left, files->right, files->calibration[0],
                                  files->calibration[1]};
    stereo_file list[OUTPUT_COUNT];
    list_outputs(files, list);
    stereo_error error;
    return exit_for(stereo_check_names(list, OUTPUT_COUNT, inputs, 4, &error), &error);
}

exit_status check_outputs(const job_files *files) {
    if (check_output_names(files) != EXIT_DONE)
        return EXIT_USAGE;
    stereo_file list[OUTPUT_COUNT];
    list_outputs(files, list);
    stereo_error error;
    return exit_for(stereo_check_writable(list, OUTPUT_COUNT, &error), &error);
}

exit_status write_outputs(const job_files *files, job_results results) {
    const disparity_map *map = results.map;
    stereo_result result = {.width = map->width,
                            .height = map->height,
                            .output = STEREO_OUTPUT_FIXED16,
                            .disparity = map->values,
                            .confidence = map->confidence,
                            .points = results.scene->points,
                            .params = results.params};
    stereo_image views[2];
    for (int i = 0; i < 2; i++) {
        const image *view = &results.scene->views[i];
        views[i] = (stereo_image){.width = view->width,
                                  .height = view->height,
                                  .layout = view->rgb ? STEREO_LAYOUT_RGB : STEREO_LAYOUT_GREY,
                                  .pixels = view->rgb ? view->rgb : view->grey};
        result.rectified[i] = &views[i];
    }
    stereo_file list[OUTPUT_COUNT];
    list_outputs(files, list);
    stereo_error error;
    return exit_for(stereo_result_save_all(&result, list, OUTPUT_COUNT, &WARNINGS, &error), &error);
}
