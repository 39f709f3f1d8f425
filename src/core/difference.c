#include "core/difference.h"

#include <math.h>
#include <string.h>

#include "core/backend.h"

static const char *row_of(const void *plane, size_t stride, size_t row_bytes, int y) {
    return (const char *)plane + y * (stride ? stride : row_bytes);
}

static float disparity_at(stereo_output format, const void *row, int x) {
    if (format == STEREO_OUTPUT_FLOAT)
        return ((const float *)row)[x];
    const int16_t fixed = ((const int16_t *)row)[x];
    return fixed == STEREO_FIXED_INVALID ? INFINITY : (float)fixed / STEREO_FIXED_SCALE;
}

stereo_difference frames_difference(const stereo_config *config, const stereo_frame *found,
                                    const stereo_frame *expected) {
    const size_t width = config->width, bytes = output_sample_bytes(config->output);
    const bool has_confidence = found->confidence && expected->confidence;
    stereo_difference difference = {.size = sizeof difference};
    for (int y = 0; y < config->height; y++) {
        const char *maps[2], *confidences[2];
        for (int i = 0; i < 2; i++) {
            const stereo_frame *frame = i ? expected : found;
            maps[i] = row_of(frame->disparity, frame->disparity_stride, width * bytes, y);
            confidences[i] = has_confidence
                                 ? row_of(frame->confidence, frame->confidence_stride, width, y)
                                 : NULL;
        }
        for (int x = 0; x < config->width; x++) {
            const bool same = memcmp(maps[0] + x * bytes, maps[1] + x * bytes, bytes) == 0 &&
                              (!has_confidence || confidences[0][x] == confidences[1][x]);
            if (same || difference.pixels++)
                continue;
            difference.x = x;
            difference.y = y;
            difference.found = disparity_at(config->output, maps[0], x);
            difference.expected = disparity_at(config->output, maps[1], x);
        }
    }
    return difference;
}
