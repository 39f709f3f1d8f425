/* Builds the SGM kernels and runs them strip by strip. sgm_layout.cl describes the buffers. */
#include "opencl/stages/sgm.h"

#include <limits.h>

#include "core/census.h"
#include "core/params.h"
#include "core/penalties.h"
#include "opencl/stages/designs.h"
#include "opencl/stages/matching.h"

extern const char cl_source_sgm_layout[], cl_source_census[], cl_source_subgroup[],
    cl_source_sgm_subgroups[], cl_source_sgm_lines[], cl_source_census_packed[],
    cl_source_sgm_halves[];

enum {
    DOWN,
    UP,
    STORED_PATHS = 3,
    PATHS = 4,
    CENSUS_GROUP = 128
};

static const char *const SOURCES[][3] = {
    [SGM_BY_SUBGROUPS] = {cl_source_census, cl_source_subgroup, cl_source_sgm_subgroups},
    [SGM_BY_HALVES] = {cl_source_census_packed, cl_source_sgm_halves},
    [SGM_BY_LINES] = {cl_source_census_packed, cl_source_sgm_lines}};

static bool has_packed_census(const sgm_state *own) {
    return own->census_source == cl_source_census_packed;
}

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

/* The rows of a work-item share their loads, all of which stay in registers. */
static int census_rows(const pipeline *self) {
    return self->gpu->device.has_ample_registers ? 8 : 2;
}

static void build_kernels(sgm_state *own, const pipeline *self) {
    static const char census_tests[] =
        "#define CENSUS_TESTS " EXPANDED_TEXT(CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)) "\n";
    const sgm_shape shape = own->shape;
    const stereo_params *params = self->params;
    const bool subgroups = shape.design != SGM_BY_LINES;
    const char *const sources[] = {census_tests,
                                   cl_source_lr_check,
                                   cl_source_subpixel,
                                   cl_source_select,
                                   cl_source_sgm_layout,
                                   own->census_source,
                                   SOURCES[shape.design][1],
                                   SOURCES[shape.design][2],
                                   NULL};
    cl_program program = gpu_program(
        self->gpu, sources,
        "-DCENSUS_GRADIENT_CAP=%d -DRANGE=%d -DPADDED_RANGE=%d -DPADDED=%d -DSUBGROUP=%d -DSPAN=%d "
        "-DBATCH=%d "
        "-DGROUP_SIZE=%d -DROW_SPACE=%s -DWIDE=0 -DSUBPIXEL=%d "
        "-DUNIQUENESS=%d -DLR_CHECK=%d -DSTEPS=%d -DCENSUS_ROWS=%d -DLEARNED=%d -DMIDGARD=%d",
        CENSUS_GRADIENT_CAP, shape.range, shape.padded_range,
        subgroups && shape.padded_range > params->disparities, shape.subgroup, shape.span,
        shape.batch, shape.group, subgroups ? "local" : "private", params->subpixel,
        params->uniqueness > 0, params->lr_tolerance >= 0, shape.steps, census_rows(self),
        params_refine(params), self->gpu->device.architecture == ARCH_MIDGARD);
    own->census = gpu_kernel(self->gpu, program, "census", CENSUS_GROUP);
    own->paths = gpu_kernel(self->gpu, program, "sgm_paths", shape.group);
    own->select = gpu_kernel(self->gpu, program, "sgm_select", shape.group);
    own->paths.weight = own->select.weight = pipeline_stage(self)->weight;
}

/* Of one path in one row. */
static size_t path_bytes(const sgm_state *own) {
    return (size_t)own->pitch * own->shape.range;
}

static void take_strips(pipeline *self, void *state) {
    sgm_state *own = state;
    gpu *target = self->gpu;
    const penalty_table table = penalties_for(self->params);
    own->penalty_table = gpu_filled_buffer(target, &table, sizeof table);

    const uint64_t descriptor_row = (2 * own->pitch + own->shape.padded_range) * sizeof(cl_uint);
    const uint64_t penalty_row = (uint64_t)PATHS * own->pitch * sizeof(cl_ushort);
    const uint64_t cost_row = (uint64_t)STORED_PATHS * path_bytes(own);
    /* The kernels count a strip's descriptors in an int, and sgm_halves.cl its costs in a uint. */
    const uint64_t largest = min_u64(gpu_largest_buffer(target),
                                     own->shape.design == SGM_BY_HALVES ? UINT32_MAX : UINT64_MAX);
    const uint64_t most_rows =
        min_u64(largest / max_u64(cost_row, descriptor_row), INT_MAX / descriptor_row);
    const path_demand demand = {.height = self->size.height,
                                .max_rows = (int)most_rows - 2,
                                .row_bytes = descriptor_row + penalty_row + cost_row,
                                .checkpoint_bytes = path_bytes(own)};
    const uint64_t left = gpu_bytes_left(target);
    own->strips = plan_path_strips(demand, left - min_u64(left, 2 * cost_row));
    own->descriptors = gpu_buffer(target, own->strips.rows * descriptor_row);
    own->penalties = gpu_buffer(target, own->strips.rows * penalty_row);
    own->costs = gpu_buffer(target, (own->strips.rows + 2) * cost_row);
    if (own->strips.count > 1)
        own->checkpoints = gpu_buffer(target, (own->strips.count - 1) * demand.checkpoint_bytes);
}

static void build(pipeline *self, sgm_state *own, sgm_shape shape) {
    pipeline_fuse(self, STAGE_SGM);
    const int right_x = -self->params->min_disparity;
    self->gradients = gradients_build(self, CENSUS_GRADIENT_CAP, 0, right_x);
    own->shape = shape;
    own->census_source = params_refine(self->params) ? cl_source_census : SOURCES[shape.design][0];
    if (has_packed_census(own))
        own->intensities = gradients_build(self, 0, 0, right_x);
    own->pitch = round_up(self->size.width, 16);
    build_kernels(own, self);
    own->target = selection_target(self);
}

static void build_subgroups(pipeline *self, void *state) {
    build(self, state, sgm_subgroups_shape(self));
}

static void build_lines(pipeline *self, void *state) {
    build(self, state, sgm_lines_shape(self));
}

static void build_halves(pipeline *self, void *state) {
    build(self, state, sgm_halves_shape(self));
}

/* One frame's work on one strip. */
typedef struct strip_job {
    const sgm_state *state;
    const pipeline *pipeline;
    gpu_image left, right;
    int top, rows;
} strip_job;

#define STRIP_ARGS(job)                                                                            \
    MEM_ARG((job)->state->descriptors), MEM_ARG((job)->state->penalties),                          \
        MEM_ARG((job)->state->costs), INT_ARG((job)->state->pitch), INT_ARG((job)->top),           \
        INT_ARG((job)->rows)

/* Where a row of a strip, from -1, has a path's costs. */
static gpu_place costs_at(const sgm_state *own, int row, int path) {
    return (gpu_place){own->costs, ((row + 1) * STORED_PATHS + path) * path_bytes(own)};
}

/* The upward path's costs in the row under a strip. */
static gpu_place checkpoint_at(const sgm_state *own, int index) {
    return (gpu_place){own->checkpoints, index * path_bytes(own)};
}

static void enqueue_packed_census(const strip_job *job) {
    const sgm_state *own = job->state;
    const pipeline *self = job->pipeline;
    const grid items = {(own->pitch + own->shape.padded_range) / 4, job->rows, 2};
    GPU_LAUNCH(self->gpu, own->census, items, STRIP_ARGS(job), MEM_ARG(own->intensities.planes),
               MEM_ARG(self->gradients.planes), INT_ARG(self->pitch / 4),
               INT_ARG(self->gradients.left_origin), INT_ARG(self->gradients.right_origin),
               INT_ARG(self->size.width), INT_ARG(self->size.height),
               INT_ARG(self->params->min_disparity), MEM_ARG(own->penalty_table));
}

static void enqueue_census(const strip_job *job) {
    const sgm_state *own = job->state;
    const pipeline *self = job->pipeline;
    const grid items = {own->pitch + own->shape.padded_range,
                        divide_up(job->rows, census_rows(self)), 2};
    GPU_LAUNCH(
        self->gpu, own->census, items, STRIP_ARGS(job), MEM_ARG(job->left.buffer),
        INT_ARG(job->left.stride), INT_ARG(self->gradients.left_origin), MEM_ARG(job->right.buffer),
        INT_ARG(job->right.stride), INT_ARG(self->gradients.right_origin),
        INT_ARG(self->size.width), INT_ARG(self->size.height),
        MEM_ARG(params_refine(self->params) ? self->learned : self->gradients.planes),
        INT_ARG(self->pitch), INT_ARG(self->params->min_disparity), MEM_ARG(own->penalty_table));
}

/* Moves the job to a strip, and stores its paths' costs. */
static void enqueue_paths(strip_job *job, int index, bool upward_only) {
    const sgm_state *own = job->state;
    const pipeline *self = job->pipeline;
    job->top = index * own->strips.rows;
    job->rows = min_int(own->strips.rows, self->size.height - job->top);
    if (index + 1 < own->strips.count)
        gpu_copy(self->gpu, checkpoint_at(own, index), costs_at(own, job->rows, UP),
                 path_bytes(own));
    (has_packed_census(own) ? enqueue_packed_census : enqueue_census)(job);
    const int subgroup = own->shape.subgroup;
    const int across = own->shape.design == SGM_BY_LINES
                           ? own->pitch
                           : round_up(own->pitch / 4 * subgroup, own->shape.group);
    const grid items = {upward_only ? across : 2 * across + job->rows * subgroup, 1, 1};
    GPU_LAUNCH(self->gpu, own->paths, items, STRIP_ARGS(job), INT_ARG(self->params->disparities));
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const sgm_state *own = state;
    const gpu_image map = set_measured(planes, own->target);
    strip_job job = {.state = own, .pipeline = self, .left = planes->left, .right = planes->right};
    /* Also for learned descriptors, since it clears right_best. */
    gradients_enqueue(self, &self->gradients, planes);
    if (has_packed_census(own))
        gradients_enqueue(self, &own->intensities, planes);
    for (int i = own->strips.count - 1; i > 0; i--) {
        enqueue_paths(&job, i, true);
        gpu_copy(self->gpu, costs_at(own, 0, UP), checkpoint_at(own, i - 1), path_bytes(own));
    }
    for (int i = 0; i < own->strips.count; i++) {
        if (i > 0)
            gpu_copy(self->gpu, costs_at(own, job.rows - 1, DOWN), costs_at(own, -1, DOWN),
                     path_bytes(own));
        enqueue_paths(&job, i, false);
        const grid items = {(size_t)job.rows * own->shape.subgroup, 1, 1};
        GPU_LAUNCH(self->gpu, own->select, items, STRIP_ARGS(&job), SELECTION_ARGS(self, map));
    }
}

const gpu_stage GPU_CENSUS = {sizeof(sgm_state), build_subgroups, enqueue,
                              .build_last = take_strips};
const gpu_stage SGM_LINES = {sizeof(sgm_state), build_lines, enqueue, .build_last = take_strips};
const gpu_stage SGM_HALVES = {sizeof(sgm_state), build_halves, enqueue, take_strips,
                              sgm_halves_suit};
const gpu_stage GPU_SGM = {sizeof(sgm_state), build_subgroups, enqueue, .build_last = take_strips};
