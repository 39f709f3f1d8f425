/* The public ways to fill and check stereo_params. */
#include "core/params.h"
#include "api/arguments.h"
#include "core/arena.h"
#include "core/error.h"
#include "core/narrow.h"
#include "core/range.h"

stereo_status stereo_params_preset(stereo_params *params, stereo_method method,
                                   stereo_preset preset, stereo_error *error) {
    if (!params || params->size <= sizeof(void *))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "set the stereo_params' size field to its sizeof");
    stereo_params full;
    const stereo_status status = params_preset(&full, method, preset, error);
    if (!status)
        return_struct(&full, sizeof full, params);
    return status;
}

stereo_status stereo_params_check(const stereo_params *params, stereo_error *error) {
    stereo_params full;
    return accept_params(params, &full, error);
}

/* Points the frame at 8-bit copies of its images. */
static stereo_status narrow_frame(const stereo_config *config, stereo_frame *frame, arena *memory,
                                  stereo_error *error) {
    uint8_t *left = arena_take(memory, config->height, config->width);
    uint8_t *right = arena_take(memory, config->height, config->width);
    if (memory->failed)
        return FAIL(error, STEREO_ERROR_MEMORY, "out of memory");
    narrow_images(config, frame, left, right);
    return STEREO_OK;
}

stereo_status stereo_estimate_range(const stereo_config *given_config,
                                    const stereo_frame *given_frame, stereo_params *params,
                                    stereo_error *error) {
    stereo_config config;
    stereo_frame frame;
    stereo_params full;
    if (accept_config(given_config, &config, error) ||
        accept_images(&config, given_frame, &frame, error) ||
        accept_struct("stereo_params", params, &full, sizeof full, error))
        return STEREO_ERROR_ARGUMENT;
    arena memory = {0};
    stereo_status status =
        config.input_bits > 8 ? narrow_frame(&config, &frame, &memory, error) : STEREO_OK;
    if (!status)
        status = estimate_range(frame.left, frame.left_stride, frame.right, frame.right_stride,
                                config.width, config.height, &full.min_disparity, &full.disparities,
                                error);
    if (!status)
        return_struct(&full, sizeof full, params);
    arena_free(&memory);
    return status;
}
