/* Shapes the SGM kernels and runs them strip by strip. sgm_layout.cl describes the buffers. */
#include "opencl/stages/sgm.h"

#include <limits.h>

#include "core/census.h"
#include "core/penalties.h"
#include "opencl/runtime/sources.h"

enum {
    DOWN,
    UP,
    STORED_PATHS = 3,
    PATHS = 4,
    CENSUS_ROWS = 8,
    WARP = 32,
    AMPLE_LOCAL_BYTES = 12 << 10 /* more would leave too few groups at work */
};

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

/* A team grows to a warp first, since lines are few. Then spans grow, while registers last. */
static sgm_shape team_shape(const gpu *target, int disparities) {
    const int max_group = target->device.info.max_work_group;
    sgm_shape shape = {.team = 4, .span = 4, .steps = 1};
    while (shape.team * shape.span < disparities) {
        if ((shape.team < WARP || shape.span >= 32) && 2 * shape.team <= max_group)
            shape.team *= 2;
        else
            shape.span += min_int(shape.span, 16);
    }
    shape.reach = shape.team * shape.span;
    shape.range = round_up(disparities, max_int(16, shape.span));
    const int teams = max_int(min_int(WARP, max_group) / shape.team, 1);
    shape.group = teams * shape.team;

    const int sum_bytes = teams * (2 * shape.range + 16);
    shape.batch = shape.team;
    while (shape.batch > 4 && shape.batch * sum_bytes > AMPLE_LOCAL_BYTES)
        shape.batch /= 2;
    /* Where teams trade through barriers, those take longer than memory does. */
    if (target->variant->inline_ptx)
        shape.steps = clamp_int(16 / shape.span, 1, shape.batch / 4);
    return shape;
}

static sgm_shape line_shape(int disparities) {
    const int range = round_up(disparities, 16);
    return (sgm_shape){.range = range, .reach = range, .team = 1, .group = 8};
}

static void build_kernels(sgm_stage *self, const workspace *work) {
    static const char census_tests[] =
        "#define CENSUS_TESTS " EXPANDED_TEXT(CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)) "\n";
    const sgm_shape shape = self->shape;
    const stereo_params *params = &work->params;
    const bool teams = shape.team > 1;
    const char *const sources[] = {census_tests,
                                   cl_source_lr_check,
                                   cl_source_refine,
                                   cl_source_select,
                                   cl_source_sgm_layout,
                                   cl_source_census,
                                   teams ? cl_source_team : "",
                                   teams ? cl_source_sgm_teams : cl_source_sgm_lines,
                                   NULL};
    cl_program program = gpu_program(
        work->gpu, sources,
        "-DCENSUS_GRADIENT_CAP=%d -DRANGE=%d -DREACH=%d -DPADDED=%d -DTEAM=%d -DSPAN=%d -DBATCH=%d "
        "-DGROUP_SIZE=%d -DROW_SPACE=%s -DWIDE=0 -DSUBPIXEL=%d "
        "-DUNIQUENESS=%d -DLR_CHECK=%d -DSTEPS=%d",
        CENSUS_GRADIENT_CAP, shape.range, shape.reach, teams && shape.reach > params->disparities,
        shape.team, shape.span, shape.batch, shape.group, teams ? "local" : "private",
        params->subpixel, params->uniqueness > 0, params->lr_tolerance >= 0, shape.steps);
    self->census = gpu_kernel(work->gpu, program, "census", 4 * WARP);
    self->paths = gpu_kernel(work->gpu, program, "sgm_paths", shape.group);
    self->select = gpu_kernel(work->gpu, program, "sgm_select", shape.group);
    self->paths.weight = self->select.weight = MATCHING_WEIGHT;
}

/* Of one path in one row. */
static size_t path_bytes(const sgm_stage *self) {
    return (size_t)self->pitch * self->shape.range;
}

static void make_buffers(sgm_stage *self, const workspace *work) {
    gpu *target = work->gpu;
    const penalty_table table = penalties_for(&work->params);
    self->penalty_table = gpu_filled_buffer(target, &table, sizeof table);

    const uint64_t descriptor_row = (2 * self->pitch + self->shape.reach) * sizeof(cl_uint);
    const uint64_t penalty_row = (uint64_t)PATHS * self->pitch * sizeof(cl_ushort);
    const uint64_t cost_row = (uint64_t)STORED_PATHS * path_bytes(self);
    /* The kernels count a strip's descriptors in an int. */
    const uint64_t most_rows = min_u64(
        gpu_largest_buffer(target) / max_u64(cost_row, descriptor_row), INT_MAX / descriptor_row);
    const path_demand demand = {.height = work->height,
                                .max_rows = (int)most_rows - 2,
                                .row_bytes = descriptor_row + penalty_row + cost_row,
                                .checkpoint_bytes = path_bytes(self)};
    const uint64_t left = gpu_bytes_left(target);
    self->strips = plan_path_strips(demand, left - min_u64(left, 2 * cost_row));
    self->descriptors = gpu_buffer(target, self->strips.rows * descriptor_row);
    self->penalties = gpu_buffer(target, self->strips.rows * penalty_row);
    self->costs = gpu_buffer(target, (self->strips.rows + 2) * cost_row);
    if (self->strips.count > 1)
        self->checkpoints = gpu_buffer(target, (self->strips.count - 1) * demand.checkpoint_bytes);
}

void sgm_build(sgm_stage *self, const workspace *work) {
    const int disparities = work->params.disparities;
    self->shape = work->gpu->variant->barrier_free ? line_shape(disparities)
                                                   : team_shape(work->gpu, disparities);
    self->pitch = round_up(work->width, 16);
    build_kernels(self, work);
    make_buffers(self, work);
}

/* One frame's work on one strip. */
typedef struct strip_job {
    const sgm_stage *stage;
    const workspace *work;
    const prefilter_stage *gradients;
    gpu_image left, right;
    int top, rows;
} strip_job;

#define STRIP_ARGS(job)                                                                            \
    MEM_ARG((job)->stage->descriptors), MEM_ARG((job)->stage->penalties),                          \
        MEM_ARG((job)->stage->costs), INT_ARG((job)->stage->pitch), INT_ARG((job)->top),           \
        INT_ARG((job)->rows)

/* Where a row of a strip, from -1, has a path's costs. */
static gpu_place costs_at(const sgm_stage *self, int row, int path) {
    return (gpu_place){self->costs, ((row + 1) * STORED_PATHS + path) * path_bytes(self)};
}

/* The upward path's costs in the row under a strip. */
static gpu_place checkpoint_at(const sgm_stage *self, int index) {
    return (gpu_place){self->checkpoints, index * path_bytes(self)};
}

static void enqueue_census(const strip_job *job) {
    const sgm_stage *self = job->stage;
    const workspace *work = job->work;
    const grid items = {self->pitch + self->shape.reach, divide_up(job->rows, CENSUS_ROWS), 2};
    GPU_LAUNCH(work->gpu, self->census, items, STRIP_ARGS(job), MEM_ARG(job->left.buffer),
               INT_ARG(job->left.stride), INT_ARG(job->gradients->left_origin),
               MEM_ARG(job->right.buffer), INT_ARG(job->right.stride),
               INT_ARG(job->gradients->right_origin), INT_ARG(work->width), INT_ARG(work->height),
               MEM_ARG(job->gradients->planes), INT_ARG(work->pitch),
               INT_ARG(work->params.min_disparity), MEM_ARG(self->penalty_table));
}

/* Moves the job to a strip, and stores its paths' costs. */
static void enqueue_paths(strip_job *job, int index, bool upward_only) {
    const sgm_stage *self = job->stage;
    const workspace *work = job->work;
    job->top = index * self->strips.rows;
    job->rows = min_int(self->strips.rows, work->height - job->top);
    if (index + 1 < self->strips.count)
        gpu_copy(work->gpu, checkpoint_at(self, index), costs_at(self, job->rows, UP),
                 path_bytes(self));
    enqueue_census(job);
    const int team = self->shape.team;
    const int across = team > 1 ? round_up(self->pitch / 4 * team, self->paths.group) : self->pitch;
    const grid items = {upward_only ? across : 2 * across + job->rows * team, 1, 1};
    GPU_LAUNCH(work->gpu, self->paths, items, STRIP_ARGS(job), INT_ARG(work->params.disparities));
}

void sgm_enqueue(const sgm_stage *self, const workspace *work, const prefilter_stage *gradients,
                 gpu_image left, gpu_image right, gpu_image map) {
    strip_job job = {
        .stage = self, .work = work, .gradients = gradients, .left = left, .right = right};
    for (int i = self->strips.count - 1; i > 0; i--) {
        enqueue_paths(&job, i, true);
        gpu_copy(work->gpu, costs_at(self, 0, UP), checkpoint_at(self, i - 1), path_bytes(self));
    }
    for (int i = 0; i < self->strips.count; i++) {
        if (i > 0)
            gpu_copy(work->gpu, costs_at(self, job.rows - 1, DOWN), costs_at(self, -1, DOWN),
                     path_bytes(self));
        enqueue_paths(&job, i, false);
        const grid items = {(size_t)job.rows * self->shape.team, 1, 1};
        GPU_LAUNCH(work->gpu, self->select, items, STRIP_ARGS(&job), SELECTION_ARGS(work, map));
    }
}
