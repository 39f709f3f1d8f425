#include "grey_views.h"

#include <stdio.h>
#include <stdlib.h>

grey_views grey_views_load(const char *left_path, const char *right_path) {
    const stereo_config config = {.size = sizeof config, .backend = STEREO_BACKEND_CPU};
    const stereo_processor_options options = {.size = sizeof options, .config = &config};
    stereo_params params = {.size = sizeof params};
    grey_views views = {0};
    const stereo_result *result;
    stereo_error error;
    if (stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_RAW, &error) ||
        stereo_pair_load(left_path, right_path, NULL, &views.pair, &error) ||
        stereo_processor_create(&params, &options, &views.processor, &error) ||
        stereo_process(views.processor, views.pair, &result, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    views.left = result->grey[0];
    views.right = result->grey[1];
    return views;
}

void grey_views_free(grey_views *views) {
    stereo_processor_destroy(views->processor);
    stereo_pair_free(views->pair);
}
