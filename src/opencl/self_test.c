#include "opencl/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "core/params.h"
#include "geometry/rig.h"
#include "opencl/frames.h"
#include "reference/backend.h"

/* More than one tile each way, and small enough for the reference to take a millisecond or so. */
enum {
    WIDTH = 44,
    HEIGHT = 34,
    PIXELS = WIDTH * HEIGHT,
    SURFACE_ROWS = 10,
    LARGEST_SPECKLE = 100 /* or no surface would be left */
};

typedef struct results {
    uint32_t map[PIXELS]; /* room for either output format */
    uint8_t confidence[PIXELS];
} results;

typedef struct test_case {
    uint8_t left[PIXELS], right[PIXELS];
    results expected, actual;
    stereo_rig rig;
} test_case;

/* So narrow a pair sees only a part of a long range. Each end has code of its own, and so a test.
 */
typedef enum range_end {
    FIRST_DISPARITY,
    LAST_DISPARITY
} range_end;

/* Moves the range, which shapes no program, until that end is near 0. */
static stereo_params with_end_in_view(stereo_params params, range_end end) {
    params.min_disparity =
        end == FIRST_DISPARITY ? params.min_disparity % 8 : 3 - params.disparities;
    return params;
}

/* Loosens the thresholds that would leave nothing to compare, but turns no stage off. */
static stereo_params loosened(stereo_params params) {
    params.speckle_size = min_int(params.speckle_size, LARGEST_SPECKLE);
    params.min_depth = params_limit_depth(&params) ? 1 : 0; /* beyond the test's disparities */
    params.max_depth = 0;
    return params;
}

/* Three surfaces, above and beside noise that leaves the filters something to remove. The first
 * lies at the very end of the range, where a best match has a neighbour on one side only. */
static void paint(test_case *self, const stereo_params *params, range_end end) {
    uint32_t random = 1;
    for (int i = 0; i < PIXELS; i++) {
        random = random * 1664525 + 1013904223;
        self->left[i] = (uint8_t)(random >> 16);
        self->right[i] = (uint8_t)(random >> 24);
    }
    for (int y = 0; y < HEIGHT - 6; y++) {
        const int inwards = y / SURFACE_ROWS * 7 % params->disparities;
        const int disparity =
            params->min_disparity +
            (end == FIRST_DISPARITY ? inwards : params->disparities - 1 - inwards);
        for (int x = 0; x < WIDTH - 6; x++) {
            uint8_t *pixel = &self->left[y * WIDTH + x];
            *pixel =
                self->right[y * WIDTH + clamp_int(x - disparity, 0, WIDTH - 1)] ^ (*pixel & 15);
        }
    }
}

/* Lenses that leave the corners of the views outside the raw images. */
static stereo_status make_rig(test_case *self, stereo_config *config, const stereo_rig *model,
                              stereo_error *error) {
    const bool vertical = model->info.vertical;
    const double x = config->width / 2.0, y = config->height / 2.0;
    stereo_calibration calibration = {
        .width = config->width,
        .height = config->height,
        .matrix = {{WIDTH, 0, x, 0, WIDTH, y, 0, 0, 1}, {WIDTH, 0, x, 0, WIDTH, y, 0, 0, 1}},
        .distortion = {{0.3}, {0.4}},
        .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .translation = {-!vertical, -vertical, 0}};
    config->rig = &self->rig;
    const stereo_status status = rig_build(&self->rig, &calibration, (view_choice){0}, error);
    /* Whether there is a border decides which kernels run. */
    for (int i = 0; i < 2; i++)
        self->rig.views[i].is_whole = model->views[i].is_whole;
    return status;
}

static stereo_status match_and_destroy(backend *candidate, const test_case *self,
                                       const stereo_config *config, int frames, results *out,
                                       stereo_error *error) {
    const stereo_frame frame = {.left = self->left,
                                .right = self->right,
                                .left_stride = WIDTH,
                                .right_stride = WIDTH,
                                .confidence = config->confidence ? out->confidence : NULL,
                                .confidence_stride = WIDTH,
                                .mask = config->mask ? self->right : NULL, /* for its few zeros */
                                .mask_stride = WIDTH,
                                .disparity = out->map,
                                .disparity_stride = WIDTH * output_sample_bytes(config->output)};
    stereo_status status = STEREO_OK;
    for (int i = 0; i < frames && !status; i++)
        status = backend_match(candidate, &frame, error);
    candidate->destroy(candidate);
    return status;
}

static stereo_status test_one_end(gpu *target, const variant *kernels, const stereo_config *config,
                                  const stereo_params *params, range_end end, stereo_error *error) {
    stereo_config small = {.width = min_int(config->width, WIDTH),
                           .height = min_int(config->height, HEIGHT),
                           .output = config->output,
                           .confidence = config->confidence,
                           .mask = config->mask,
                           .queue_depth = 1,
                           .memory_limit = config->memory_limit};
    const stereo_params near = with_end_in_view(loosened(*params), end);
    const int frames = params->temporal ? 2 : 1; /* only a second frame has a history */
    test_case *self = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    paint(self, &near, end);

    backend *candidate = NULL;
    stereo_status status = config->rig ? make_rig(self, &small, config->rig, error) : STEREO_OK;
    if (!status)
        status = frames_create(target, kernels, &small, &near, &candidate, error);
    if (!status)
        status = match_and_destroy(candidate, self, &small, frames, &self->actual, error);
    small.memory_limit = 0;
    if (!status)
        status = REFERENCE_MAKER.create(NULL, &small, &near, &candidate, error);
    if (!status)
        status = match_and_destroy(candidate, self, &small, frames, &self->expected, error);
    if (!status && memcmp(&self->actual, &self->expected, sizeof self->actual) != 0)
        status = FAIL(error, STEREO_ERROR_DEVICE,
                      "%s: the kernels gave a wrong answer to a known test, which points to a "
                      "fault in the driver; update it, or use another kernel variant or the CPU",
                      target->device.info.name);
    arena_free(&self->rig.memory);
    free(self);
    return status;
}

stereo_status self_test(gpu *target, const variant *kernels, const stereo_config *config,
                        const stereo_params *params, stereo_error *error) {
    gpu_begin_test(target);
    stereo_status status = test_one_end(target, kernels, config, params, FIRST_DISPARITY, error);
    gpu_seal(target);
    if (status)
        return status;
    gpu_clear(target);
    return test_one_end(target, kernels, config, params, LAST_DISPARITY, error);
}
