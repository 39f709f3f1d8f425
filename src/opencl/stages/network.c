/* The two learned stages: launches the kernels in cl/refine, one for each step of a network. */
#include <stdio.h>

#include "core/network/schedule.h"
#include "opencl/pipeline.h"

extern const char cl_source_tensors[], cl_source_convolve[], cl_source_features[], cl_source_maps[];

enum {
    GROUP = 128,
    QUAD = 4, /* the pixels of a convolution's work-item */
    RUN = 32  /* convolve.cl */
};

static const char *const KERNEL_NAMES[LAYER_KINDS] = {
    [LAYER_CONTRAST] = "contrast", [LAYER_SIGNS] = "signs",     [LAYER_SEED] = "seed",
    [LAYER_INSPECT] = "inspect",   [LAYER_SHRINK] = "shrink",   [LAYER_POOL] = "pool",
    [LAYER_ENLARGE] = "enlarge",   [LAYER_PROPOSE] = "propose", [LAYER_SELECT] = "choose",
    [LAYER_FINISH] = "finish"};

typedef struct gpu_network {
    network_layout layout;
    kernel kernels[MAX_LAYERS];
    cl_mem workspace;
    gpu_image confidence;
} gpu_network;

/* Two words need 32 registers for their sums alone. */
static int item_words(const pipeline *self) {
    return self->variant->barrier_free || !self->gpu->device.has_own_local_memory ? 1 : 2;
}

/* Mesa offers cl_khr_integer_dot_product on these too, but its emulation spills registers. */
static bool emulates_dot(const device *target) {
    return target->is_mesa && target->architecture & (ARCH_MIDGARD | ARCH_BIFROST);
}

static cl_program build_program(const pipeline *self) {
#define DEFINE(name)                                                                               \
    { #name, name }
    static const struct {
        const char *name;
        int value;
    } constants[] = {DEFINE(RUN),
                     DEFINE(FEATURE_LIMIT),
                     DEFINE(CONTRAST_GAIN),
                     DEFINE(INTENSITY_GAIN),
                     DEFINE(CANDIDATES),
                     DEFINE(CANDIDATE_BETWEEN),
                     DEFINE(CANDIDATE_PARENTS),
                     DEFINE(CANDIDATE_OWN),
                     DEFINE(CANDIDATE_NEIGHBOURS),
                     DEFINE(CANDIDATE_SPACING),
                     DEFINE(OUTSIDE_COST),
                     DEFINE(SEED_AGREEMENT),
                     DEFINE(BURNT_OUT),
                     DEFINE(SKY_CONFIDENCE),
                     DEFINE(MEASURED_TOLERANCE),
                     DEFINE(MEASURED_CONFIDENCE),
                     DEFINE(STEREO_CONFIDENCE_MEASURED)};
    char defines[COUNT_OF(constants) * 40];
    for (size_t i = 0, used = 0; i < COUNT_OF(constants); i++)
        used += snprintf(defines + used, sizeof defines - used, " -D%s=%d", constants[i].name,
                         constants[i].value);
    const char *const sources[] = {cl_source_tensors, cl_source_convolve, cl_source_features,
                                   cl_source_maps, NULL};
    return gpu_program(self->gpu, sources, "-DITEM_WORDS=%d -DEMULATED_DOT=%d%s", item_words(self),
                       emulates_dot(&self->gpu->device), defines);
}

static const char *kernel_name(const layer *own) {
    if (KERNEL_NAMES[own->kind])
        return KERNEL_NAMES[own->kind];
    return own->spacing > 1 ? "convolve_wide" : own->spacing ? "convolve_3x3" : "convolve_1x1";
}

/* Taller strips take fewer launches. They get a share of what is sure to be spare: for each column,
 * the other stages' planes, the least rings, and SGM's least strips are set aside. */
static uint64_t workspace_budget(const pipeline *self) {
    const uint64_t column =
        128 * (uint64_t)self->size.height + 1024 * (uint64_t)(self->params->disparities + 128);
    const uint64_t left = gpu_bytes_left(self->gpu);
    const uint64_t spare = left - min_u64(left, column * (self->size.width + TENSOR_MARGIN));
    return min_u64(min_u64(spare / 2, gpu_largest_buffer(self->gpu)), INT32_MAX);
}

static void build_network(pipeline *self, gpu_network *own, const network *layers) {
    int strip_rows = LEAST_STRIP_ROWS;
    while (strip_rows < self->size.height)
        strip_rows *= 2;
    do {
        network_lay_out(&own->layout, layers, self->size, strip_rows);
        strip_rows /= 2;
    } while (strip_rows >= LEAST_STRIP_ROWS &&
             own->layout.words * sizeof(cl_uint) > workspace_budget(self));
    own->workspace = gpu_buffer(self->gpu, own->layout.words * sizeof(cl_uint));
    cl_program program = build_program(self);
    for (int i = 0; i < layers->count; i++)
        own->kernels[i] = gpu_kernel(self->gpu, program, kernel_name(&layers->layers[i]), GROUP);
}

static grid items_of(const pipeline *self, const layer *own, int width, int rows) {
    const int quads = divide_up(width, QUAD);
    if (own->kind == LAYER_RELU || own->kind == LAYER_LINEAR)
        return (grid){(size_t)round_up(quads, RUN) * divide_up(own->words, item_words(self)), rows,
                      1};
    const bool by_words = own->kind == LAYER_SHRINK || own->kind == LAYER_ENLARGE;
    return (grid){own->kind == LAYER_SIGNS ? quads : width, rows, by_words ? own->words : 1};
}

static cl_int4 tensor_argument(const tensor *own) {
    return (cl_int4){{(cl_int)own->origin, own->pitch, own->row_mask, own->words}};
}

#define VALUE_ARG(value) ((kernel_argument){sizeof(value), &(value)})
#define LAYER_ARGS                                                                                 \
    MEM_ARG(own->workspace), VALUE_ARG(result), VALUE_ARG(inputs[0]), VALUE_ARG(inputs[1]),        \
        VALUE_ARG(inputs[2]), VALUE_ARG(size), INT_ARG(current->level), INT_ARG(step->top)
#define LAUNCH(...) GPU_LAUNCH(self->gpu, own->kernels[step->layer], items, __VA_ARGS__)

static void enqueue_step(const pipeline *self, const gpu_network *own, const network_walk *step,
                         const gpu_planes *planes, int view) {
    const layer *current = &own->layout.network->layers[step->layer];
    const tensor *tensors = own->layout.tensors;
    const cl_int2 size = {{self->size.width, self->size.height}};
    const cl_int4 result = tensor_argument(&tensors[step->layer]);
    cl_int4 inputs[MAX_LAYER_INPUTS] = {0};
    for (int i = 0; i < current->input_count; i++)
        inputs[i] = tensor_argument(&tensors[current->inputs[i]]);
    const grid items =
        items_of(self, current, tensors[step->layer].size.width, step->bottom - step->top);
    const gpu_image image = view ? planes->right : planes->left;
    const int lowest = self->params->min_disparity * STEREO_FIXED_SCALE;

    switch (current->kind) {
    case LAYER_CONTRAST:
        LAUNCH(LAYER_ARGS, IMAGE_ARGS(image));
        break;
    case LAYER_RELU:
    case LAYER_LINEAR:
        LAUNCH(LAYER_ARGS, MEM_ARG(self->weights), INT_ARG(current->weights),
               INT_ARG(current->kind == LAYER_RELU ? 0 : -FEATURE_LIMIT));
        break;
    case LAYER_SIGNS:
        LAUNCH(LAYER_ARGS, MEM_ARG(self->weights), INT_ARG(current->weights),
               MEM_ARG(self->learned), INT_ARG(view));
        break;
    case LAYER_SEED:
        LAUNCH(LAYER_ARGS, IMAGE_ARGS(image), MEM_ARG(planes->measured.buffer),
               MEM_ARG(planes->map.buffer), INT_ARG(lowest));
        break;
    case LAYER_INSPECT:
    case LAYER_PROPOSE:
        LAUNCH(LAYER_ARGS, MEM_ARG(self->learned));
        break;
    case LAYER_FINISH:
        LAUNCH(LAYER_ARGS, MEM_ARG(planes->measured.buffer), MEM_ARG(planes->map.buffer),
               MEM_ARG(planes->confidence.buffer), INT_ARG(lowest),
               INT_ARG(lowest + (self->params->disparities - 1) * STEREO_FIXED_SCALE));
        break;
    default:
        LAUNCH(LAYER_ARGS);
    }
}

static void enqueue_network(const pipeline *self, const gpu_network *own, const gpu_planes *planes,
                            int view) {
    for (network_walk step = {.layout = &own->layout}; network_next(&step);)
        enqueue_step(self, own, &step, planes, view);
}

static void build_describe(pipeline *self, void *state) {
    self->weights =
        gpu_filled_buffer(self->gpu, NETWORK_WEIGHTS, NETWORK_WEIGHT_WORDS * sizeof(cl_uint));
    self->learned = gpu_buffer(self->gpu, 2 * pixels_in(self->size) * sizeof(cl_uint));
    build_network(self, state, &DESCRIPTOR_NETWORK);
}

static void enqueue_describe(const pipeline *self, const void *state, gpu_planes *planes) {
    for (int view = 0; view < 2; view++)
        enqueue_network(self, state, planes, view);
}

static void build_refine(pipeline *self, void *state) {
    ((gpu_network *)state)->confidence = pipeline_packed_image(self, 1);
    build_network(self, state, &REFINER_NETWORK);
}

static void enqueue_refine(const pipeline *self, const void *state, gpu_planes *planes) {
    planes->confidence = ((const gpu_network *)state)->confidence;
    enqueue_network(self, state, planes, 0);
}

const gpu_stage GPU_DESCRIBE = {sizeof(gpu_network), build_describe, .enqueue = enqueue_describe};
const gpu_stage GPU_REFINE = {sizeof(gpu_network), build_refine, .enqueue = enqueue_refine};
