#include "api/inspect.h"

#include "api/arguments.h"
#include "core/arena.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/narrow.h"
#include "cpu/rig.h"
#include "features/diagnosis.h"
#include "features/range.h"

static stereo_status rectify_pair(const stereo_rig *rig, const stereo_frame *frame, arena *memory,
                                  grey_pair *pair, stereo_error *error) {
    const int width = rig->views[0].width, height = rig->views[0].height;
    uint8_t *views[] = {arena_take(memory, height, width), arena_take(memory, height, width)};
    if (memory->failed)
        return out_of_memory(error);
    for (int i = 0; i < 2; i++)
        rectify_view(&rig->views[i], raw_image_of(rig, frame, i), views[i], width);
    *pair = (grey_pair){views[0], views[1], width, width, width, height};
    return STEREO_OK;
}

stereo_status matched_views(const stereo_config *given_config, const stereo_frame *given_frame,
                            arena *memory, grey_pair *pair, stereo_error *error) {
    stereo_config config;
    stereo_frame frame;
    if (accept_config(given_config, &config, error) ||
        accept_images(&config, given_frame, &frame, error))
        return STEREO_ERROR_ARGUMENT;
    if (config.input_bits > 8) {
        uint8_t *left = arena_take(memory, config.height, config.width);
        uint8_t *right = arena_take(memory, config.height, config.width);
        if (memory->failed)
            return out_of_memory(error);
        narrow_images(&config, &frame, left, right);
    }
    if (config.rig)
        return rectify_pair(config.rig, &frame, memory, pair, error);
    *pair = (grey_pair){frame.left,         frame.right,  frame.left_stride,
                        frame.right_stride, config.width, config.height};
    return STEREO_OK;
}

stereo_status stereo_estimate_range(const stereo_config *config, const stereo_frame *frame,
                                    stereo_params *params, stereo_error *error) {
    stereo_params full;
    arena memory = {0};
    grey_pair pair;
    stereo_status status = accept_struct("stereo_params", params, &full, sizeof full, error);
    if (!status)
        status = matched_views(config, frame, &memory, &pair, error);
    if (!status)
        status = estimate_range(&pair, &full.min_disparity, &full.disparities, error);
    if (!status)
        return_struct(&full, sizeof full, params);
    arena_free(&memory);
    return status;
}

stereo_status diagnose_frame(const stereo_config *config, const stereo_frame *frame,
                             bool aligns_rows, stereo_diagnosis *diagnosis, stereo_error *error) {
    stereo_diagnosis full;
    arena memory = {0};
    grey_pair pair;
    stereo_status status = accept_struct("stereo_diagnosis", diagnosis, &full, sizeof full, error);
    if (!status)
        status = matched_views(config, frame, &memory, &pair, error);
    if (!status)
        status = diagnose_pair(&pair, aligns_rows, &full, error);
    if (!status)
        return_struct(&full, sizeof full, diagnosis);
    arena_free(&memory);
    return status;
}

stereo_status stereo_diagnose(const stereo_config *config, const stereo_frame *frame,
                              stereo_diagnosis *diagnosis, stereo_error *error) {
    return diagnose_frame(config, frame, false, diagnosis, error);
}

const char *stereo_finding_name(stereo_finding finding) {
    static const char *const NAMES[] = {
        [STEREO_FINDING_NONE] = "none",
        [STEREO_FINDING_NO_TEXTURE] = "no texture",
        [STEREO_FINDING_IDENTICAL] = "identical",
        [STEREO_FINDING_NOT_RECTIFIED] = "not rectified",
        [STEREO_FINDING_SWAPPED] = "swapped",
        [STEREO_FINDING_NO_MATCH] = "no match",
        [STEREO_FINDING_NEARER_THAN_RANGE] = "nearer than range",
        [STEREO_FINDING_FARTHER_THAN_RANGE] = "farther than range",
        [STEREO_FINDING_FEW_MEASURED] = "few measured",
        [STEREO_FINDING_BLIND] = "blind",
        [STEREO_FINDING_MOSAIC] = "mosaic",
    };
    return (size_t)finding < COUNT_OF(NAMES) ? NAMES[finding] : NULL;
}
