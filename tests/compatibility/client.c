/* A client of the matcher and of rigs. */
#include <stereo/geometry.h>

#include "client.h"

static uint8_t confidence[HEIGHT][WIDTH];
static float map[HEIGHT][WIDTH];

static void match(stereo_method method, stereo_preset preset, int deep, const stereo_rig *rig) {
    GUARDED(stereo_params, params);
    check(stereo_params_preset(&params.it, method, preset, &error));
    params.it.min_disparity = -3;
    params.it.disparities = 32;

    GUARDED(stereo_config, config);
    config.it.width = WIDTH;
    config.it.height = HEIGHT;
    config.it.input_bits = deep ? 12 : 8;
    config.it.output = deep ? STEREO_OUTPUT_FIXED16 : STEREO_OUTPUT_FLOAT;
    config.it.confidence = 1;
    config.it.backend = STEREO_BACKEND_CPU;
    config.it.rig = rig;

    GUARDED(stereo_frame, frame);
    frame.it.left = deep ? (void *)deep_left : left;
    frame.it.right = deep ? (void *)deep_right : right;
    frame.it.disparity = memset(map, 0, sizeof map);
    frame.it.confidence = confidence[0];

    stereo_matcher *matcher = NULL;
    check(stereo_matcher_create(&config.it, &params.it, &matcher, &error));
    check(stereo_submit(matcher, &frame.it, &error));
    check(stereo_wait(matcher, &error));
    GUARDED(stereo_matcher_info, info);
    stereo_matcher_describe(matcher, &info.it);
    printf("method %d, preset %d, deep %d, rig %d: params %08x, map %08x, confidence %08x, back "
           "end %d, guard %08x, idle wait %d\n",
           method, preset, deep, rig != NULL, checksum(&params, sizeof params),
           checksum(map, sizeof map), checksum(confidence, sizeof confidence), info.it.backend,
           GUARD_OF(info), stereo_wait(matcher, NULL));
    stereo_matcher_destroy(matcher);
}

static void diagnose_swapped_pair(void) {
    const stereo_config config = {.size = sizeof config, .width = WIDTH, .height = HEIGHT};
    const stereo_frame frame = {.size = sizeof frame, .left = right, .right = left};
    GUARDED(stereo_diagnosis, diagnosis);
    check(stereo_diagnose(&config, &frame, &diagnosis.it, &error));
    printf("finding %d, guard %08x\n", diagnosis.it.finding, GUARD_OF(diagnosis));
}

static void match_with_rig(void) {
    const double projection[2][12] = {{200, 0, 80, 0, 0, 200, 48, 0, 0, 0, 1, 0},
                                      {200, 0, 80, -25, 0, 200, 48, 0, 0, 0, 1, 0}};
    GUARDED(stereo_calibration, calibration);
    calibration.it.width = WIDTH;
    calibration.it.height = HEIGHT;
    memcpy(calibration.it.projection, projection, sizeof projection);
    stereo_rig *rig = NULL;
    check(stereo_rig_create(&calibration.it, &rig, &error));
    GUARDED(stereo_rig_info, info);
    stereo_rig_describe(rig, &info.it);
    match(STEREO_METHOD_SAD, STEREO_PRESET_RAW, 0, rig);
    static float depth[HEIGHT][WIDTH];
    check(stereo_reproject(rig, STEREO_OUTPUT_FLOAT, map, 0, depth[0], NULL, &error));
    printf("baseline %g, guard %08x, depth %08x\n", info.it.baseline, GUARD_OF(info),
           checksum(depth, sizeof depth));
    stereo_rig_destroy(rig);
}

int main(void) {
    draw_pair();
    for (stereo_method method = STEREO_METHOD_SAD; method <= STEREO_METHOD_SGM; method++)
        for (stereo_preset preset = STEREO_PRESET_STANDARD; preset <= STEREO_PRESET_SAFE; preset++)
            for (int deep = 0; deep <= 1; deep++)
                match(method, preset, deep, NULL);
    match_with_rig();
    diagnose_swapped_pair();
    return 0;
}
