#include "opencl/stages/sgm_shape.h"

#include "opencl/stages/matching.h"

enum {
    WARP = 32,
    MAX_SUBGROUP = 256,
    MAX_BATCH = 32,
    BLOCK = 4,
    STORED_PATHS = 3,
    MAILBOX_BYTES_PER_ITEM = 96, /* at most */
    /* For each warp. More local memory would leave too few groups at work. */
    AMPLE_LOCAL_BYTES = 20 << 10,
    LEAN_LOCAL_BYTES = 4 << 10 /* lets an AMD card run as many as 128 registers do */
};

/* Each pixel of a batch takes a lane to select, and a row of local memory. */
static int longest_batch(const device *target, sgm_shape shape) {
    const uint64_t wanted =
        (uint64_t)(target->has_ample_registers ? AMPLE_LOCAL_BYTES : LEAN_LOCAL_BYTES) *
        divide_up(shape.group, WARP);
    const uint64_t mailbox = (uint64_t)shape.group * MAILBOX_BYTES_PER_ITEM;
    const uint64_t step_bytes =
        2 * (uint64_t)(shape.group / shape.subgroup) * cost_row_bytes(shape.range);
    int batch = MAX_BATCH;
    while (batch > 1 && (2 * batch > shape.subgroup || batch * step_bytes > wanted ||
                         batch * step_bytes + mailbox > target->info.local_memory))
        batch /= 2;
    return batch;
}

/* A subgroup grows to a warp first, since lines are few. Packed pairs leave registers for a span of
 * 8 and for four columns. Beyond that, the span grows only where the device limits the subgroup. */
sgm_shape sgm_subgroups_shape(const pipeline *self) {
    const device *target = &self->gpu->device;
    const int disparities = self->params->disparities;
    const int max_group = min_int(target->info.max_work_group, MAX_SUBGROUP);
    const bool packs_pairs = self->variant->inline_ptx && target->nvidia_capability >= 90;
    sgm_shape shape = {SGM_BY_SUBGROUPS, .subgroup = 4, .span = 4, .columns = packs_pairs ? 4 : 2};
    while (shape.subgroup * shape.span < disparities) {
        const int wider = shape.subgroup + min_int(shape.subgroup, WARP);
        if (wider > max_group || (packs_pairs && shape.subgroup == WARP && shape.span == 4))
            shape.span += 4;
        else
            shape.subgroup = wider;
    }
    shape.padded_range = shape.subgroup * shape.span;
    shape.range = round_up(disparities, 16);
    shape.group = max_int(min_int(WARP, max_group) / shape.subgroup, 1) * shape.subgroup;
    shape.batch = longest_batch(target, shape);
    return shape;
}

sgm_shape sgm_lines_shape(const pipeline *self) {
    const int range = round_up(self->params->disparities, 16);
    return (sgm_shape){SGM_BY_LINES,  .range = range, .padded_range = range,
                       .subgroup = 1, .columns = 1,   .group = 8};
}

/* A group is the lines that fit into one warp, where barriers cost next to nothing. */
sgm_shape sgm_halves_shape(const pipeline *self) {
    const int range = round_up(self->params->disparities, 16), lanes = range / 16;
    const int warp = min_int(warp_width(self), self->gpu->device.info.max_work_group);
    return (sgm_shape){SGM_BY_HALVES,
                       .range = range,
                       .padded_range = range,
                       .subgroup = lanes,
                       .columns = 4,
                       .batch = max_int(lanes / 4 * 4, 4),
                       .group = warp / lanes * lanes};
}

int sgm_row_multiple(sgm_shape shape) {
    return shape.design == SGM_BY_SUBGROUPS ? 2 * BLOCK : 1;
}

/* As sgm_blocks.cl and sgm_layout.cl have them. */
sgm_cost_rows sgm_cost_rows_for(sgm_shape shape, int rows) {
    if (shape.design == SGM_BY_SUBGROUPS) {
        const int blocks = rows / BLOCK;
        /* The downward path ends where the upward one entered. The upward one's end is wanted only
         * when it runs alone, from checkpoint to checkpoint. */
        return (sgm_cost_rows){2 * (blocks + 1) + rows,
                               .entry = {[PATH_DOWN] = 0, [PATH_UP] = blocks + 1},
                               .exit = {[PATH_DOWN] = blocks + 1, [PATH_UP] = 1}};
    }
    return (sgm_cost_rows){STORED_PATHS * (rows + 2),
                           .entry = {PATH_DOWN, STORED_PATHS * (rows + 1) + PATH_UP},
                           .exit = {STORED_PATHS * rows + PATH_DOWN, STORED_PATHS + PATH_UP}};
}

bool sgm_halves_suit(const pipeline *self) {
    const sgm_shape shape = sgm_halves_shape(self);
    const uint64_t line_bytes =
        shape.batch * cost_row_bytes(shape.range) + round_up(4 * shape.subgroup, 16);
    return shape.group > 0 &&
           shape.group / shape.subgroup * line_bytes <= self->gpu->device.info.local_memory;
}
