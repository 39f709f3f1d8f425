/* From two colour images and a calibration to a point cloud.
 * cc cloud.c $(pkg-config --cflags --libs stereo-io) */
#include <stdio.h>

#include <stereo/io.h>
#include <stereo/parameters.h>

int main(int argc, const char **argv) {
    if (argc < 5) {
        fputs("usage: cloud LEFT RIGHT OUT.ply CALIBRATION...\n", stderr);
        return 2;
    }
    stereo_calibration_request files = {sizeof files, .paths = argv + 4, .path_count = argc - 4};
    stereo_calibration calibration = {.size = sizeof calibration};
    stereo_params params = {.size = sizeof params};
    stereo_processor_options options = {.size = sizeof options, .outputs = STEREO_WANT_POINTS};
    stereo_pair *pair;
    stereo_processor *processor = NULL;
    const stereo_result *result;
    stereo_error error;

    int failed = stereo_pair_load(argv[1], argv[2], NULL, &pair, &error);
    if (!failed) {
        files.width = pair->left->width;
        files.height = pair->left->height;
        pair->calibration = &calibration;
        failed = stereo_calibration_load(&files, NULL, &calibration, NULL, &error) ||
                 stereo_params_parse(&params, NULL, 0, &error) || /* the command's defaults */
                 stereo_processor_create(&params, &options, &processor, &error) ||
                 stereo_process(processor, pair, &result, &error) ||
                 stereo_result_save(result, STEREO_FILE_CLOUD, argv[3], NULL, &error);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    stereo_processor_destroy(processor);
    stereo_pair_free(pair);
    return failed != 0;
}
