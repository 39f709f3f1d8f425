/* The gpu's launches. Drivers reset a device that one launch holds for too long, after as little as
 * 100 ms. So a timed frame starts each kernel on a few groups and learns its speed, and from then
 * on a long launch goes out in pieces. A launch that is short stays whole, and costs nothing more.
 */
#include <math.h>

#include "core/clock.h"
#include "opencl/runtime/gpu_object.h"

enum {
    PIECE_MS = 20,
    LEAST_GROUPS_PER_UNIT = 4,
    MAX_GROWTH = 8 /* from one timed piece to the next, since groups differ in their work */
};

/* A box of work-groups. It always spans z. */
typedef struct piece {
    size_t x, y;
    grid groups;
} piece;

static uint64_t group_count(grid groups) {
    return (uint64_t)groups.x * groups.y * groups.z;
}

static uint64_t least_groups(const gpu *self) {
    return (uint64_t)max_int(self->device.info.compute_units, 1) * LEAST_GROUPS_PER_UNIT;
}

/* The best speed may be that of groups with nothing to do, and the worst a single interruption. */
static uint64_t groups_allowed(const gpu *self, const kernel_speed *speed) {
    if (!self->pace.timed && (!self->device.has_watchdog || speed->best == 0))
        return UINT64_MAX;
    const double trusted = speed->second_worst > 0 ? speed->second_worst : speed->best;
    return max_u64((uint64_t)(trusted * PIECE_MS), least_groups(self));
}

static void learn_speed(kernel_speed *speed, double groups, double ms) {
    const double seen = groups / fmax(ms, (double)PIECE_MS / MAX_GROWTH);
    speed->best = fmax(speed->best, seen);
    if (2 * ms < PIECE_MS)
        return;
    if (speed->worst > 0 && (speed->second_worst == 0 || seen < speed->second_worst))
        speed->second_worst = fmax(seen, speed->worst);
    speed->worst = speed->worst > 0 ? fmin(seen, speed->worst) : seen;
}

/* Whole rows of groups where they fit, and otherwise part of one row. */
static piece piece_at(size_t x, size_t y, grid all, uint64_t allowed) {
    const uint64_t across = max_u64(allowed / all.z, 1);
    if (x == 0 && across >= all.x)
        return (piece){0, y, {all.x, (size_t)min_u64(across / all.x, all.y - y), all.z}};
    return (piece){x, y, {(size_t)min_u64(across, all.x - x), 1, all.z}};
}

static void enqueue_piece(gpu *self, kernel launched, piece part) {
    const size_t group = launched.group;
    const size_t offset[] = {part.x * group, part.y, 0};
    const size_t global[] = {part.groups.x * group, part.groups.y, part.groups.z};
    const size_t local[] = {group, 1, 1};
    cl_event event = NULL;
    const cl_int code = clEnqueueNDRangeKernel(
        self->queue, launched.object->kernel, 3, part.x || part.y ? offset : NULL, global, local,
        !!self->awaited, self->awaited ? &self->awaited : NULL, self->observer ? &event : NULL);
    self->awaited = NULL;
    if (gpu_check(self, launched.name, code) && self->observer)
        self->observer(self->observer_user, launched.name, event);
}

static void time_piece(gpu *self, kernel launched, piece part) {
    const double start = now_ms();
    enqueue_piece(self, launched, part);
    if (!self->status && gpu_check(self, launched.name, clFinish(self->queue)))
        learn_speed(&launched.object->speed, (double)group_count(part.groups), now_ms() - start);
}

static void report_progress(gpu *self, double weight) {
    pacing *pace = &self->pace;
    pace->weight_done += weight;
    if (pace->timed && !self->status &&
        !progress_goes_on(pace->watcher, fmin(pace->weight_done / pace->weight_in_all, 1)))
        self->status = cancelled(&self->error);
}

static void launch_in_pieces(gpu *self, kernel launched, grid all) {
    for (size_t x = 0, y = 0; y < all.y && x < all.x && !self->status;) {
        const piece part = piece_at(x, y, all, groups_allowed(self, &launched.object->speed));
        if (self->pace.timed) {
            time_piece(self, launched, part);
        } else {
            enqueue_piece(self, launched, part);
            gpu_check(self, "clFlush", clFlush(self->queue));
        }
        report_progress(self, launched.weight * (double)group_count(part.groups) /
                                  (double)group_count(all));
        x = (x + part.groups.x) % all.x;
        y += x ? 0 : part.groups.y;
    }
}

void gpu_launch(gpu *self, kernel launched, grid items, const kernel_argument *arguments,
                size_t count) {
    for (cl_uint i = 0; i < count && !self->status; i++)
        gpu_check(
            self, "clSetKernelArg",
            clSetKernelArg(launched.object->kernel, i, arguments[i].bytes, arguments[i].value));
    if (self->status) {
        self->pace.weight_done += launched.weight;
        return;
    }
    const grid all = {(items.x + launched.group - 1) / launched.group, items.y, items.z};
    if (self->pace.timed || group_count(all) > groups_allowed(self, &launched.object->speed))
        launch_in_pieces(self, launched, all);
    else
        enqueue_piece(self, launched, (piece){0, 0, all});
}
