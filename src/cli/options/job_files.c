#include "options/job_files.h"

#include <string.h>
#include <strings.h>

bool is_mpo_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".mpo") == 0;
}

stereo_packing packing_of(const options *given, const char *path) {
    if (given->mpo || is_mpo_name(path))
        return STEREO_PACKING_MPO;
    if (given->over_under)
        return STEREO_PACKING_OVER_UNDER;
    return given->cross_eyed ? STEREO_PACKING_CROSS_EYED : STEREO_PACKING_SIDE_BY_SIDE;
}

job_files job_files_named(const options *given, const char *const *operands) {
    const int inputs = input_count(given);
    const char *const paths[OUTPUT_COUNT] = {
        [STEREO_FILE_DISPARITY] = operands[inputs],
        [STEREO_FILE_PREVIEW] = given->preview,
        [STEREO_FILE_CONFIDENCE] = given->confidence,
        [STEREO_FILE_DEPTH] = given->depth,
        [STEREO_FILE_DEPTH_PICTURE] = given->depth_picture,
        [STEREO_FILE_CLOUD] = given->cloud,
        [STEREO_FILE_RECTIFIED_LEFT] = given->rectified_left,
        [STEREO_FILE_RECTIFIED_RIGHT] = given->rectified_right,
        [STEREO_FILE_RIGHT_DISPARITY] = given->right_disparity,
        [STEREO_FILE_OCCLUSION] = given->occlusion,
    };
    job_files files = {.left = operands[0], .right = operands[inputs - 1]};
    for (stereo_file_kind kind = 0; kind < OUTPUT_COUNT; kind++)
        files.outputs[kind] = (stereo_file){kind, paths[kind]};
    return files;
}

exit_status check_outputs(const options *given, const job_files *files) {
    const char *const inputs[] = {files->left, files->right, given->mask};
    stereo_error error;
    stereo_status status = stereo_check_names(files->outputs, OUTPUT_COUNT, inputs,
                                              sizeof inputs / sizeof *inputs, &error);
    if (status == STEREO_OK)
        status = stereo_check_names(files->outputs, OUTPUT_COUNT, given->calib, MAX_TEXTS, &error);
    if (status == STEREO_OK)
        status = stereo_check_writable(files->outputs, OUTPUT_COUNT, &error);
    return exit_for(status, &error);
}
