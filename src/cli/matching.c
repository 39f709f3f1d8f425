#include "cli/matching.h"

#include <stdlib.h>

#include "cli/options/cache_folder.h"

/* Searched when --min-disparity lies at or above all that the estimate found. */
#define FEWEST_ESTIMATED_DISPARITIES 16

static void override_params(const options *given, stereo_params *params) {
    params->min_disparity = given_or(given->min_disparity, 0);
    params->disparities = range_is_estimated(given) ? 1 : given->disparities;
    params->window = given_or(given->window, params->window);
    params->prefilter_cap = given_or(given->prefilter_cap, params->prefilter_cap);
    params->p1 = given_or(given->p1, params->p1);
    params->p2 = given_or(given->p2, params->p2);
    params->subpixel = given_or(given->subpixel, params->subpixel);
    params->uniqueness = given_or(given->uniqueness, params->uniqueness);
    params->lr_tolerance = given_or(given->lr_tolerance, params->lr_tolerance);
    params->speckle_size = given_or(given->speckle_size, params->speckle_size);
    params->speckle_range = given_or(given->speckle_range, params->speckle_range);
    params->align_rows = given_or(given->align_rows, params->align_rows);
    params->fill = given_or(given->fill, params->fill);
}

exit_status setup_from_options(const options *given, match_setup *setup) {
    *setup = (match_setup){
        .preset = given_or(given->preset, STEREO_PRESET_STANDARD),
        .params = {.size = sizeof setup->params},
        .config = {.size = sizeof setup->config,
                   .output = STEREO_OUTPUT_FIXED16,
                   .confidence = given->confidence != NULL,
                   .backend = given_or(given->backend, STEREO_BACKEND_AUTO),
                   .threads = given_or(given->threads, 0),
                   .memory_limit = given->memory_limit,
                   .device = given->device,
                   .variant = given->variant,
                   .max_work_group = given_or(given->max_work_group, 0),
                   .cache_dir = cache_folder(),
                   .notice = report_notice},
    };
    if (given->device &&
        (given->backend == STEREO_BACKEND_CPU || given->backend == STEREO_BACKEND_REFERENCE))
        return STOP(EXIT_USAGE, "--device names an OpenCL device; leave it or --backend %s out",
                    keyword_for(BACKEND_NAMES, given->backend));
    if (check_camera_options(given) != EXIT_DONE)
        return EXIT_USAGE;
    stereo_error error;
    stereo_status status = stereo_params_preset(
        &setup->params, given_or(given->method, STEREO_METHOD_SAD), setup->preset, &error);
    if (status != STEREO_OK)
        return exit_for(status, &error);
    override_params(given, &setup->params);
    return exit_for(stereo_params_check(&setup->params, &error), &error);
}

stereo_frame frame_of(const image_pair *pair, int16_t *disparity) {
    return (stereo_frame){.size = sizeof(stereo_frame),
                          .left = pair->left.grey,
                          .right = pair->right.grey,
                          .disparity = disparity};
}

/* Moves the start of the range, and keeps its top as far as the limits allow. */
static void start_range_at(stereo_params *params, int start) {
    int count = params->min_disparity + params->disparities - start;
    if (count < FEWEST_ESTIMATED_DISPARITIES)
        count = FEWEST_ESTIMATED_DISPARITIES;
    int room = start > 0 ? STEREO_DISPARITY_LIMIT + 1 - start : STEREO_MAX_DISPARITIES;
    params->min_disparity = start;
    params->disparities = count < room ? count : room;
}

exit_status setup_for_pair(const options *given, const image_pair *pair, match_setup *setup) {
    setup->config.width = pair->left.width;
    setup->config.height = pair->left.height;
    setup->config.input_bits = pair->bits;
    stereo_frame frame = frame_of(pair, NULL);
    if (has_cameras(given)) {
        if (cameras_for(setup->shelf, given, &setup->config, &frame, &setup->cameras) != EXIT_DONE)
            return EXIT_FAILED;
        setup->config.rig = setup->cameras->rig;
    }
    if (!range_is_estimated(given))
        return EXIT_DONE;
    stereo_error error;
    stereo_status status = stereo_estimate_range(&setup->config, &frame, &setup->params, &error);
    if (given->min_disparity != UNSET)
        start_range_at(&setup->params, given->min_disparity);
    return exit_for(status, &error);
}

disparity_map map_for(const match_setup *setup) {
    const stereo_params *params = &setup->params;
    return (disparity_map){.width = setup->config.width,
                           .height = setup->config.height,
                           .lowest = params->min_disparity,
                           .highest = params->min_disparity + params->disparities - 1};
}

exit_status match_pair(const match_setup *setup, const image_pair *pair, disparity_map *map,
                       stereo_matcher_info *info) {
    *map = map_for(setup);
    const size_t pixels = disparity_pixels(map);
    map->values = malloc(pixels * (sizeof *map->values + setup->config.confidence));
    if (!map->values)
        return STOP(EXIT_FAILED, "there is not enough memory for the map; use smaller images");
    stereo_error error;
    stereo_frame frame = frame_of(pair, map->values);
    if (setup->config.confidence)
        frame.confidence = map->confidence = (uint8_t *)(map->values + pixels);
    matcher_pool own = MATCHER_POOL_INITIALIZER;
    stereo_status status = matcher_pool_match(setup->pool ? setup->pool : &own, &setup->config,
                                              &setup->params, &frame, info, &error);
    matcher_pool_empty(&own);
    return exit_for(status, &error);
}

exit_status match_reference(const match_setup *setup, const image_pair *pair, disparity_map *map) {
    match_setup reference = *setup;
    reference.config.backend = STEREO_BACKEND_REFERENCE;
    reference.config.device = reference.config.variant = NULL;
    reference.config.memory_limit = 0;
    reference.pool = NULL;
    stereo_matcher_info info;
    return match_pair(&reference, pair, map, &info);
}

void print_range(const options *given, const match_setup *setup) {
    disparity_map map = map_for(setup);
    printf("range     %d to %d%s\n", map.lowest, map.highest,
           range_is_estimated(given) ? " (estimated)" : "");
}

void print_setup(const match_setup *setup, const stereo_matcher_info *info) {
    printf("method    %s, %s\n", keyword_for(METHOD_NAMES, (int)setup->params.method),
           keyword_for(PRESET_NAMES, (int)setup->preset));
    printf("back end  %s on %s%s%s\n", keyword_for(BACKEND_NAMES, (int)info->backend), info->device,
           *info->variant ? ", variant " : "", info->variant);
    print_cameras(setup->cameras);
}

void json_setup(json_object *object, const match_setup *setup, const stereo_matcher_info *info) {
    json_string(object, "backend", keyword_for(BACKEND_NAMES, (int)info->backend));
    json_string(object, "device", info->device);
    json_string(object, "variant", info->variant);
    json_string(object, "method", keyword_for(METHOD_NAMES, (int)setup->params.method));
    json_string(object, "preset", keyword_for(PRESET_NAMES, (int)setup->preset));
    json_integer(object, "width", setup->config.width);
    json_integer(object, "height", setup->config.height);
    json_integer(object, "min_disparity", setup->params.min_disparity);
    json_integer(object, "disparities", setup->params.disparities);
    json_integer(object, "window", setup->params.window);
    json_integer(object, "host_bytes", (int64_t)info->host_bytes);
    json_integer(object, "device_bytes", (int64_t)info->device_bytes);
    json_integer(object, "bands", info->bands);
    json_integer(object, "max_work_group", info->max_work_group);
    json_cameras(object, setup->cameras);
}
