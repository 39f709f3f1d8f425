/* Rectification: each pixel is a bilinear sample of the raw image, where the mesh says.
 *
 * A place outside the raw image takes the nearest edge, like a window that leaves the image. Black
 * there would draw a strong edge in both views, which would match itself and pull its neighbours
 * along. After matching, the mask removes whatever involves such a pixel in either view. It
 * also runs before holes are filled, or they would be filled from such matches. */
#include "reference/rectify.h"

#include <math.h>

#include "reference/reference.h"

uint8_t reference_sample(const mesh *view, raw_image raw, int x, int y) {
    const mesh_point place = mesh_source(view, x, y);
    const int across = clamp_int(place.x, 0, (view->raw_width - 1) * MESH_PIXEL);
    const int down = clamp_int(place.y, 0, (view->raw_height - 1) * MESH_PIXEL);
    const int right_share = across % MESH_PIXEL, lower_share = down % MESH_PIXEL;
    const uint8_t *upper =
        raw.pixels + down / MESH_PIXEL * raw.stride + across / MESH_PIXEL * raw.step;
    const uint8_t *lower = upper + (lower_share ? raw.stride : 0);
    const size_t right = right_share ? raw.step : 0;
    const int above = upper[0] * (MESH_PIXEL - right_share) + upper[right] * right_share;
    const int below = lower[0] * (MESH_PIXEL - right_share) + lower[right] * right_share;
    const int sum = above * (MESH_PIXEL - lower_share) + below * lower_share;
    return (uint8_t)((sum + MESH_PIXEL * MESH_PIXEL / 2) / (MESH_PIXEL * MESH_PIXEL));
}

void reference_rectify_cell(const mesh *view, raw_image raw, int left, int top, uint8_t *out,
                            size_t stride) {
    for (int y = 0; y < min_int(MESH_CELL, view->height - top); y++)
        for (int x = 0; x < min_int(MESH_CELL, view->width - left); x++)
            out[y * stride + x] = reference_sample(view, raw, left + x, top + y);
}

/* The `dense` filters may point beyond the right view, which counts as its edge. */
static bool is_seen(row_runs left, row_runs right, int width, int x, int disparity) {
    const int partner = clamp_int(x - whole_disparity(disparity), 0, width - 1);
    return is_inside(left, x) && is_inside(right, partner);
}

void reference_mask(const stereo_rig *rig, stereo_output format, const stereo_frame *frame, int y,
                    int begin, int end) {
    void *row = (char *)frame->disparity + y * frame->disparity_stride;
    float *floats = row;
    int16_t *fixed = row;
    const bool is_float = format == STEREO_OUTPUT_FLOAT;
    uint8_t *confidence =
        frame->confidence ? frame->confidence + y * frame->confidence_stride : NULL;
    const row_runs left = rig->views[0].inside[y], right = rig->views[1].inside[y];
    const int width = rig->views[0].width;
    for (int x = begin; x < end; x++) {
        if (is_float && floats[x] == INFINITY)
            continue;
        if (is_seen(left, right, width, x,
                    is_float ? (int)(floats[x] * STEREO_FIXED_SCALE) : fixed[x]))
            continue;
        if (is_float)
            floats[x] = INFINITY;
        else
            fixed[x] = STEREO_FIXED_INVALID;
        if (confidence)
            confidence[x] = 0;
    }
}
