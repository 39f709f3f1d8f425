#include "opencl/stages/sgm_shape.h"

#include "opencl/stages/matching.h"

enum {
    WARP = 32,
    /* More local memory would leave too few groups at work. */
    AMPLE_LOCAL_BYTES = 12 << 10,
    LEAN_LOCAL_BYTES = 4 << 10 /* lets an AMD card run as many as 128 registers do */
};

/* A subgroup grows to a warp first, since lines are few. Then spans grow, while registers last. */
sgm_shape sgm_subgroups_shape(const pipeline *self) {
    const int max_group = self->gpu->device.info.max_work_group;
    const int disparities = self->params->disparities;
    sgm_shape shape = {SGM_BY_SUBGROUPS, .subgroup = 4, .span = 4, .steps = 1};
    while (shape.subgroup * shape.span < disparities) {
        if ((shape.subgroup < WARP || shape.span >= 32) && 2 * shape.subgroup <= max_group)
            shape.subgroup *= 2;
        else
            shape.span += min_int(shape.span, 16);
    }
    shape.padded_range = shape.subgroup * shape.span;
    shape.range = round_up(disparities, max_int(16, shape.span));
    const int subgroups = max_int(min_int(WARP, max_group) / shape.subgroup, 1);
    shape.group = subgroups * shape.subgroup;

    const int sum_bytes = subgroups * cost_row_bytes(shape.range);
    const int most_bytes =
        self->gpu->device.has_ample_registers ? AMPLE_LOCAL_BYTES : LEAN_LOCAL_BYTES;
    shape.batch = shape.subgroup;
    while (shape.batch > 4 && shape.batch * sum_bytes > most_bytes)
        shape.batch /= 2;
    /* Where subgroups exchange costs through barriers, those take longer than memory does. */
    if (self->variant->inline_ptx)
        shape.steps = clamp_int(16 / shape.span, 1, shape.batch / 4);
    return shape;
}

sgm_shape sgm_lines_shape(const pipeline *self) {
    const int range = round_up(self->params->disparities, 16);
    return (sgm_shape){SGM_BY_LINES, .range = range, .padded_range = range, .subgroup = 1,
                       .group = 8};
}

/* A group is the lines that fit into one warp, where barriers cost next to nothing. */
sgm_shape sgm_halves_shape(const pipeline *self) {
    const int range = round_up(self->params->disparities, 16), lanes = range / 16;
    const int warp = min_int(warp_width(self), self->gpu->device.info.max_work_group);
    return (sgm_shape){SGM_BY_HALVES,
                       .range = range,
                       .padded_range = range,
                       .subgroup = lanes,
                       .batch = max_int(lanes / 4 * 4, 4),
                       .group = warp / lanes * lanes};
}

bool sgm_halves_suit(const pipeline *self) {
    const sgm_shape shape = sgm_halves_shape(self);
    const uint64_t line_bytes =
        shape.batch * cost_row_bytes(shape.range) + round_up(4 * shape.subgroup, 16);
    return shape.group > 0 &&
           shape.group / shape.subgroup * line_bytes <= self->gpu->device.info.local_memory;
}
