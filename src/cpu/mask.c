/* The mask of a rig's border and depth limits. For the border, only the ends of a row need a look.
 */
#include <math.h>

#include "cpu/pipeline.h"
#include "cpu/rig.h"

static void mask_span(const rig_mask *self, int y, span columns, void *row, uint8_t *confidence) {
    float *floats = row;
    int16_t *fixed = row;
    const mesh *views = self->rig->views;
    const bool is_float = self->format == STEREO_OUTPUT_FLOAT;
    const row_runs left = views[0].inside[y], right = views[1].inside[y];
    for (int x = columns.begin; x < columns.end; x++) {
        if (is_float && floats[x] == INFINITY)
            continue;
        const int disparity = is_float ? (int)(floats[x] * STEREO_FIXED_SCALE) : fixed[x];
        const int partner = clamp_int(x - whole_disparity(disparity), 0, views[0].width - 1);
        if (is_inside(left, x) && is_inside(right, partner) && disparity >= self->limits.lowest &&
            disparity <= self->limits.highest)
            continue;
        if (is_float)
            floats[x] = INFINITY;
        else
            fixed[x] = STEREO_FIXED_INVALID;
        if (confidence)
            confidence[x] = 0;
    }
}

/* A loop that the compiler vectorises. */
static void limit_span(disparity_limits limits, span columns, int16_t *restrict row,
                       uint8_t *restrict confidence) {
    const int16_t lowest = (int16_t)limits.lowest, highest = (int16_t)limits.highest;
    for (int x = columns.begin; x < columns.end; x++)
        row[x] = (int16_t)(row[x] >= lowest && row[x] <= highest ? row[x] : STEREO_FIXED_INVALID);
    for (int x = columns.begin; confidence && x < columns.end; x++)
        confidence[x] &= -(row[x] != STEREO_FIXED_INVALID);
}

void mask_row(const rig_mask *self, int y, void *row, uint8_t *confidence) {
    const mesh *views = self->rig->views;
    const row_runs left = views[0].inside[y], right = views[1].inside[y];
    const int width = views[0].width;
    const int lowest = self->params->min_disparity,
              highest = lowest + self->params->disparities - 1;
    const bool is_limited = self->limits.lowest > INT16_MIN || self->limits.highest < INT16_MAX;
    /* Between these, both pixels are inside at every disparity. */
    int begin = max_int(left.start, right.start ? right.start + highest : 0);
    int end = min_int(left.end, right.end < width ? right.end + lowest : width);
    if (!right.end || begin >= end || (is_limited && self->format == STEREO_OUTPUT_FLOAT))
        begin = end = 0;
    mask_span(self, y, (span){0, begin}, row, confidence);
    mask_span(self, y, (span){end, width}, row, confidence);
    if (is_limited)
        limit_span(self->limits, (span){begin, end}, row, confidence);
}

static void mask_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const stage *own = &self->plan.stages[self->stage];
    const rig_mask mask = {self->plan.rig, self->params, plan_limits_of(&self->plan, own),
                           STEREO_OUTPUT_FIXED16};
    for (int y = rows.begin; y < rows.end; y++)
        mask_row(&mask, y, self->map + (size_t)y * self->size.width,
                 own->writes & PLANE_CONFIDENCE ? self->confidence + y * self->confidence_stride
                                                : NULL);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, mask_slice);
}

const cpu_stage CPU_MASK = {.run = run};
