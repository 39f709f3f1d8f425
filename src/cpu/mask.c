/* The mask of a rig's border. Only the ends of a row need a look. */
#include <math.h>

#include "cpu/pipeline.h"
#include "cpu/rig.h"

static void mask_span(const mesh views[2], int y, span columns, stereo_output format, void *row,
                      uint8_t *confidence) {
    float *floats = row;
    int16_t *fixed = row;
    const bool is_float = format == STEREO_OUTPUT_FLOAT;
    const row_runs left = views[0].inside[y], right = views[1].inside[y];
    for (int x = columns.begin; x < columns.end; x++) {
        if (is_float && floats[x] == INFINITY)
            continue;
        const int partner =
            x - whole_disparity(is_float ? (int)(floats[x] * STEREO_FIXED_SCALE) : fixed[x]);
        if (is_inside(left, x) && is_inside(right, clamp_int(partner, 0, views[0].width - 1)))
            continue;
        if (is_float)
            floats[x] = INFINITY;
        else
            fixed[x] = STEREO_FIXED_INVALID;
        if (confidence)
            confidence[x] = 0;
    }
}

void mask_row(const stereo_rig *rig, const stereo_params *params, int y, stereo_output format,
              void *row, uint8_t *confidence) {
    const row_runs left = rig->views[0].inside[y], right = rig->views[1].inside[y];
    const int width = rig->views[0].width;
    const int lowest = params->min_disparity, highest = lowest + params->disparities - 1;
    /* Between these, both pixels are inside at every disparity. */
    int begin = max_int(left.start, right.start ? right.start + highest : 0);
    int end = min_int(left.end, right.end < width ? right.end + lowest : width);
    if (!right.end || begin >= end)
        begin = end = 0;
    mask_span(rig->views, y, (span){0, begin}, format, row, confidence);
    mask_span(rig->views, y, (span){end, width}, format, row, confidence);
}

static void mask_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const bool has_confidence = self->plan.stages[self->stage].writes & PLANE_CONFIDENCE;
    for (int y = rows.begin; y < rows.end; y++)
        mask_row(self->plan.rig, self->params, y, STEREO_OUTPUT_FIXED16,
                 self->map + (size_t)y * self->size.width,
                 has_confidence ? self->confidence + y * self->confidence_stride : NULL);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, mask_slice);
}

const cpu_stage CPU_MASK = {.run = run};
