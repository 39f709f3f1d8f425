#include "api/arguments.h"

#include <string.h>

#include "core/backend.h"
#include "core/error.h"
#include "core/params.h"
#include "geometry/rig.h"

enum {
    MAX_THREADS = 1024
};

stereo_status accept_params(const stereo_params *given, stereo_params *params,
                            stereo_error *error) {
    const stereo_status status =
        accept_struct("stereo_params", given, params, sizeof *params, error);
    return status ? status : params_check(params, error);
}

static stereo_status check_rig(const stereo_config *config, stereo_error *error) {
    const mesh *view = &config->rig->views[0];
    if (view->raw_width != config->width || view->raw_height != config->height)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the rig is calibrated for %dx%d images, not %dx%d", view->raw_width,
                    view->raw_height, config->width, config->height);
    return STEREO_OK;
}

static stereo_status accept_with_rig(const stereo_config *given, stereo_config *config,
                                     stereo_error *error) {
    if (accept_struct("stereo_config", given, config, sizeof *config, error))
        return STEREO_ERROR_ARGUMENT;
    if (!config->input_bits)
        config->input_bits = 8;
    if (!config->queue_depth)
        config->queue_depth = 1;
    if (check_range("the width", config->width, 1, STEREO_MAX_SIDE, error) ||
        check_range("the height", config->height, 1, STEREO_MAX_SIDE, error) ||
        check_range("input_bits", config->input_bits, 8, 16, error) ||
        check_range("the output format", (int)config->output, 0, STEREO_OUTPUT_FIXED16, error) ||
        check_range("the confidence switch", config->confidence, 0, 1, error) ||
        check_range("the mask switch", config->mask, 0, 1, error) ||
        check_range("the back end", (int)config->backend, 0, STEREO_BACKEND_REFERENCE, error) ||
        check_range("the thread count", config->threads, 0, MAX_THREADS, error) ||
        check_range("max_work_group", config->max_work_group, 0, INT32_MAX, error) ||
        check_range("the queue depth", config->queue_depth, 1, MAX_QUEUE_DEPTH, error))
        return STEREO_ERROR_ARGUMENT;
    if ((int64_t)config->width * config->height > STEREO_MAX_PIXELS)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "%dx%d is past the limit of %d pixels",
                    config->width, config->height, STEREO_MAX_PIXELS);
    return config->rig ? check_rig(config, error) : STEREO_OK;
}

static void drop_plain_rig(stereo_config *config) {
    if (config->rig && rig_is_plain(config->rig))
        config->rig = NULL;
}

stereo_status accept_config(const stereo_config *given, stereo_config *config,
                            stereo_error *error) {
    if (accept_with_rig(given, config, error))
        return STEREO_ERROR_ARGUMENT;
    drop_plain_rig(config);
    return STEREO_OK;
}

stereo_status accept_matching(const stereo_config *given_config, const stereo_params *given_params,
                              stereo_config *config, stereo_params *params, stereo_error *error) {
    if (accept_with_rig(given_config, config, error) || accept_params(given_params, params, error))
        return STEREO_ERROR_ARGUMENT;
    if (!params_limit_depth(params))
        drop_plain_rig(config);
    else if (!config->rig || !rig_has_cameras(config->rig))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "min-depth and max-depth need the cameras' geometry; give a calibration");
    return STEREO_OK;
}

stereo_status accept_stride(const char *name, const stereo_config *config, size_t sample_bytes,
                            size_t *stride, stereo_error *error) {
    const size_t row_bytes = config->width * sample_bytes;
    if (!*stride)
        *stride = row_bytes;
    if (*stride < row_bytes || *stride % sample_bytes || *stride > INT32_MAX)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the %s stride is %zu; it counts bytes, and must be a multiple of %zu from %zu "
                    "to %d",
                    name, *stride, sample_bytes, row_bytes, INT32_MAX);
    return STEREO_OK;
}

stereo_status accept_plane(const char *name, const stereo_config *config, const void *data,
                           size_t sample_bytes, size_t *stride, stereo_error *error) {
    if (!data || (uintptr_t)data % sample_bytes)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the frame's %s pointer is %s", name,
                    data ? "not aligned to its samples" : "NULL");
    return accept_stride(name, config, sample_bytes, stride, error);
}

stereo_status accept_images(const stereo_config *config, const stereo_frame *given,
                            stereo_frame *frame, stereo_error *error) {
    const size_t sample_bytes = config->input_bits > 8 ? 2 : 1;
    if (accept_struct("stereo_frame", given, frame, sizeof *frame, error) ||
        accept_plane("left", config, frame->left, sample_bytes, &frame->left_stride, error))
        return STEREO_ERROR_ARGUMENT;
    return accept_plane("right", config, frame->right, sample_bytes, &frame->right_stride, error);
}

stereo_status expect_confidence(const stereo_config *config, const void *plane,
                                stereo_error *error) {
    if (!plane != !config->confidence)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "set confidence in both the config and the frame, or in neither");
    return STEREO_OK;
}

stereo_status expect_mask(const stereo_config *config, const void *plane, stereo_error *error) {
    if (plane && !config->mask)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the frame has a mask; set mask in the config");
    return STEREO_OK;
}

stereo_status accept_frame(const stereo_config *config, const stereo_frame *given,
                           stereo_frame *frame, stereo_error *error) {
    const stereo_config results = shape_of_results(config);
    if (accept_images(config, given, frame, error) ||
        expect_confidence(config, frame->confidence, error) ||
        (config->confidence &&
         accept_stride("confidence", &results, 1, &frame->confidence_stride, error)) ||
        expect_mask(config, frame->mask, error) ||
        (frame->mask && accept_stride("mask", &results, 1, &frame->mask_stride, error)))
        return STEREO_ERROR_ARGUMENT;
    return accept_plane("disparity", &results, frame->disparity,
                        output_sample_bytes(config->output), &frame->disparity_stride, error);
}

typedef struct row_bytes {
    uintptr_t start;
    size_t length, stride;
    int rows;
} row_bytes;

/* Rows may interleave, as when the planes lie side by side in one image. */
static bool rows_overlap(row_bytes a, row_bytes b) {
    if (!a.start || !b.start || a.start >= b.start + b.rows * b.stride ||
        b.start >= a.start + a.rows * a.stride)
        return false;
    for (int row_a = 0, row_b = 0; row_a < a.rows && row_b < b.rows;) {
        if (a.start + a.length <= b.start)
            a.start += a.stride, row_a++;
        else if (b.start + b.length <= a.start)
            b.start += b.stride, row_b++;
        else
            return true;
    }
    return false;
}

stereo_status overlap_failure(stereo_error *error) {
    return FAIL(error, STEREO_ERROR_ARGUMENT,
                "the frame's results overlap its images or each other; give each its own memory");
}

stereo_status check_overlap(const stereo_config *config, const stereo_frame *frame,
                            stereo_error *error) {
    const stereo_config map = shape_of_results(config);
    const size_t map_bytes = map.width * output_sample_bytes(config->output);
    const row_bytes planes[] = {
        {(uintptr_t)frame->left, config->width, frame->left_stride, config->height},
        {(uintptr_t)frame->right, config->width, frame->right_stride, config->height},
        {(uintptr_t)frame->mask, map.width, frame->mask_stride, map.height},
        {(uintptr_t)frame->disparity, map_bytes, frame->disparity_stride, map.height},
        {(uintptr_t)frame->confidence, map.width, frame->confidence_stride, map.height}};
    for (int result = 3; result < 5; result++)
        for (int other = 0; other < result; other++)
            if (rows_overlap(planes[result], planes[other]))
                return overlap_failure(error);
    return STEREO_OK;
}
