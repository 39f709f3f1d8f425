/* Builds the SGM kernels and runs them strip by strip. sgm_layout.cl describes the buffers. */
#include "opencl/stages/sgm.h"

#include <limits.h>

#include "core/census.h"
#include "core/params.h"
#include "core/path_strips.h"
#include "core/penalties.h"
#include "opencl/stages/designs.h"
#include "opencl/stages/matching.h"

extern const char cl_source_sgm_layout[], cl_source_census[], cl_source_subgroup[],
    cl_source_sgm_blocks[], cl_source_sgm_columns[], cl_source_sgm_rows[], cl_source_sgm_lines[],
    cl_source_sgm_halves[];

enum {
    PATHS = 4,
    CENSUS_GROUP = 128
};

static const char *const SOURCES[][4] = {
    [SGM_BY_SUBGROUPS] = {cl_source_subgroup, cl_source_sgm_blocks, cl_source_sgm_columns,
                          cl_source_sgm_rows},
    [SGM_BY_HALVES] = {cl_source_sgm_halves},
    [SGM_BY_LINES] = {cl_source_sgm_lines}};

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

static cl_program build_program(const pipeline *self, sgm_shape shape) {
    static const char census_tests[] =
        "#define CENSUS_TESTS " EXPANDED_TEXT(CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)) "\n";
    const stereo_params *params = self->params;
    const bool subgroups = shape.design != SGM_BY_LINES;
    const char *const *own = SOURCES[shape.design];
    const char *const sources[] = {census_tests,
                                   cl_source_lr_check,
                                   cl_source_subpixel,
                                   cl_source_select,
                                   cl_source_sgm_layout,
                                   cl_source_census,
                                   own[0],
                                   own[1],
                                   own[2],
                                   own[3],
                                   NULL};
    return gpu_program(
        self->gpu, sources,
        "-DCENSUS_GRADIENT_CAP=%d -DRANGE=%d -DPADDED_RANGE=%d -DPADDED=%d -DSUBGROUP=%d -DSPAN=%d "
        "-DCOLUMNS=%d -DBATCH=%d -DGROUP_SIZE=%d -DROW_SPACE=%s -DWIDE=0 -DSUBPIXEL=%d "
        "-DUNIQUENESS=%d -DLR_CHECK=%d -DLEARNED=%d -DCOMPARES_HALVES=%d -DMIDGARD=%d",
        CENSUS_GRADIENT_CAP, shape.range, shape.padded_range,
        subgroups && shape.padded_range > params->disparities, shape.subgroup, shape.span,
        shape.columns, shape.batch, shape.group, subgroups ? "local" : "private", params->subpixel,
        params->uniqueness > 0, params->lr_tolerance >= 0, params_refine(params),
        shape.design != SGM_BY_SUBGROUPS, self->gpu->device.architecture == ARCH_MIDGARD);
}

static kernel path_kernel(const pipeline *self, cl_program program, const char *name, int group) {
    kernel made = gpu_kernel(self->gpu, program, name, group);
    made.weight = pipeline_stage(self)->weight;
    return made;
}

static void build(pipeline *self, sgm_state *own, sgm_shape shape) {
    pipeline_fuse(self, STAGE_SGM);
    gradients_build(self, 4, CENSUS_GRADIENT_CAP, 0, -self->params->min_disparity);
    own->shape = shape;
    own->pitch = round_up(self->size.width, 16);
    cl_program program = build_program(self, shape);
    own->census = gpu_kernel(self->gpu, program, "census", CENSUS_GROUP);
    own->paths = path_kernel(self, program, "sgm_paths", shape.group);
    if (shape.design == SGM_BY_SUBGROUPS)
        own->columns = path_kernel(self, program, "sgm_columns", shape.group);
    own->select = path_kernel(self, program, "sgm_select", shape.group);
    own->target = selection_target(self);
}

static size_t cost_row_size(const sgm_state *own) {
    return (size_t)own->pitch * own->shape.padded_range;
}

static uint64_t cost_bytes(const sgm_state *own, int rows) {
    return (uint64_t)sgm_cost_rows_for(own->shape, rows).count * cost_row_size(own);
}

/* The strips are planned in units of the least number of rows that the kernels take. */
static void take_strips(pipeline *self, void *state) {
    sgm_state *own = state;
    gpu *target = self->gpu;
    const penalty_table table = penalties_for(self->params);
    own->penalty_table = gpu_filled_buffer(target, &table, sizeof table);

    const int unit = sgm_row_multiple(own->shape);
    const uint64_t descriptors =
        unit * (2 * own->pitch + own->shape.padded_range) * sizeof(cl_uint);
    const uint64_t penalties = (uint64_t)unit * PATHS * own->pitch * sizeof(cl_ushort);
    const uint64_t entries = cost_bytes(own, 0), costs = cost_bytes(own, unit) - entries;
    /* The kernels count a strip's descriptors in an int, and sgm_halves.cl its costs in a uint. */
    const uint64_t largest = min_u64(gpu_largest_buffer(target),
                                     own->shape.design == SGM_BY_HALVES ? UINT32_MAX : UINT64_MAX);
    const uint64_t most_units = min_u64(
        (largest - min_u64(largest, entries)) / max_u64(costs, descriptors), INT_MAX / descriptors);
    const path_demand demand = {.height = divide_up(self->size.height, unit),
                                .max_rows = (int)most_units,
                                .row_bytes = descriptors + penalties + costs,
                                .checkpoint_bytes = cost_row_size(own)};
    const uint64_t left = gpu_bytes_left(target);
    const path_strips strips = plan_path_strips(demand, left - min_u64(left, entries));
    own->strip_rows = strips.rows * unit;
    own->strip_count = strips.count;
    own->descriptors = gpu_buffer(target, strips.rows * descriptors);
    own->penalties = gpu_buffer(target, strips.rows * penalties);
    own->costs = gpu_buffer(target, cost_bytes(own, own->strip_rows));
    if (strips.count > 1)
        own->checkpoints = gpu_buffer(target, (strips.count - 1) * demand.checkpoint_bytes);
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

/* One frame's work on one strip. Its rows may run past the image's last. */
typedef struct strip_job {
    const sgm_state *state;
    const pipeline *pipeline;
    int index, top, rows;
    sgm_cost_rows cost_rows;
} strip_job;

#define STRIP_ARGS(job)                                                                            \
    MEM_ARG((job)->state->descriptors), MEM_ARG((job)->state->penalties),                          \
        MEM_ARG((job)->state->costs), INT_ARG((job)->state->pitch), INT_ARG((job)->top),           \
        INT_ARG((job)->rows)

static strip_job strip_at(const pipeline *self, const sgm_state *own, int index) {
    const int top = index * own->strip_rows;
    const int rows =
        round_up(min_int(own->strip_rows, self->size.height - top), sgm_row_multiple(own->shape));
    return (strip_job){own, self, index, top, rows, sgm_cost_rows_for(own->shape, rows)};
}

static void copy_cost_row(const strip_job *job, cl_mem from, int from_row, cl_mem to, int to_row) {
    const size_t bytes = cost_row_size(job->state);
    gpu_copy(job->pipeline->gpu, (gpu_place){from, from_row * bytes},
             (gpu_place){to, to_row * bytes}, bytes);
}

static void enqueue_census(const strip_job *job) {
    const sgm_state *own = job->state;
    const pipeline *self = job->pipeline;
    const gpu_gradients *input = &self->gradients;
    const grid items = {(own->pitch + own->shape.padded_range) / 4, job->rows, 2};
    GPU_LAUNCH(self->gpu, own->census, items, STRIP_ARGS(job), MEM_ARG(input->planes),
               INT_ARG(self->pitch / 4), INT_ARG(input->left_origin), INT_ARG(input->right_origin),
               INT_ARG(self->size.width), INT_ARG(self->size.height),
               INT_ARG(self->params->min_disparity), MEM_ARG(own->penalty_table),
               MEM_ARG(self->learned));
}

/* Runs the paths that selection needs, or only the upward one. */
static void enqueue_paths(const strip_job *job, bool upward_only) {
    const sgm_state *own = job->state;
    const sgm_shape shape = own->shape;
    gpu *target = job->pipeline->gpu;
    if (job->index + 1 < own->strip_count)
        copy_cost_row(job, own->checkpoints, job->index, own->costs, job->cost_rows.entry[PATH_UP]);
    enqueue_census(job);
    const int across = round_up(own->pitch / shape.columns * shape.subgroup, shape.group);
    const grid items = {upward_only ? across : 2 * across + job->rows * shape.subgroup, 1, 1};
    const int disparities = job->pipeline->params->disparities;
    if (shape.design != SGM_BY_SUBGROUPS) {
        GPU_LAUNCH(target, own->paths, items, STRIP_ARGS(job), INT_ARG(disparities));
        return;
    }
    GPU_LAUNCH(target, own->paths, items, STRIP_ARGS(job), INT_ARG(disparities),
               INT_ARG(upward_only ? job->rows : job->rows / 2));
    const grid both_halves = {2 * (size_t)across, 1, 1};
    if (!upward_only)
        GPU_LAUNCH(target, own->columns, both_halves, STRIP_ARGS(job), INT_ARG(disparities));
}

static void enqueue_selection(const strip_job *job, gpu_image map) {
    const sgm_state *own = job->state;
    const pipeline *self = job->pipeline;
    const int rows = min_int(job->rows, self->size.height - job->top);
    const grid items = {(size_t)rows * own->shape.subgroup, 1, 1};
    if (own->shape.design == SGM_BY_SUBGROUPS)
        GPU_LAUNCH(self->gpu, own->select, items, STRIP_ARGS(job), SELECTION_ARGS(self, map),
                   INT_ARG(rows));
    else
        GPU_LAUNCH(self->gpu, own->select, items, STRIP_ARGS(job), SELECTION_ARGS(self, map));
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    const sgm_state *own = state;
    const gpu_image map = set_measured(planes, own->target);
    gradients_enqueue(self, planes);
    for (int i = own->strip_count - 1; i > 0; i--) {
        const strip_job job = strip_at(self, own, i);
        enqueue_paths(&job, true);
        copy_cost_row(&job, own->costs, job.cost_rows.exit[PATH_UP], own->checkpoints, i - 1);
    }
    for (int i = 0; i < own->strip_count; i++) {
        const strip_job job = strip_at(self, own, i);
        enqueue_paths(&job, false);
        enqueue_selection(&job, map);
        if (i + 1 < own->strip_count)
            copy_cost_row(&job, own->costs, job.cost_rows.exit[PATH_DOWN], own->costs,
                          job.cost_rows.entry[PATH_DOWN]);
    }
}

const gpu_stage GPU_CENSUS = {sizeof(sgm_state), build_subgroups, enqueue,
                              .build_last = take_strips};
const gpu_stage SGM_LINES = {sizeof(sgm_state), build_lines, enqueue, .build_last = take_strips};
const gpu_stage SGM_HALVES = {sizeof(sgm_state), build_halves, enqueue, take_strips,
                              sgm_halves_suit};
const gpu_stage GPU_SGM = {sizeof(sgm_state), build_subgroups, enqueue, .build_last = take_strips};
