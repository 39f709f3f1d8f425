/* The two learned stages. The rows of each step of a network are spread over the pool. */
#include "cpu/pipeline.h"

enum {
    STRIP_ROWS_PER_HELPER = 96, /* so that threads work for longer than they wait */
    MOST_STRIP_ROWS = 512
};

typedef struct cpu_network {
    network_layout layout;
    int32_t biases[MAX_LAYERS][MAX_LAYER_WORDS * WORD_CHANNELS];
    scratch rows;
    layer_job job;
    layer_kernel *kernel;
    int top;
} cpu_network;

static void offset_biases(const network *layers, int index, int feature_offset, int32_t *biases) {
    const layer *own = &layers->layers[index];
    if (own->kind != LAYER_RELU && own->kind != LAYER_LINEAR && own->kind != LAYER_SIGNS)
        return;
    const int channels = own->words * WORD_CHANNELS;
    int words = 0;
    for (int i = 0; i < own->input_count; i++)
        words += layers->layers[own->inputs[i]].words * (own->spacing ? 9 : 1);
    const uint32_t *stored = NETWORK_WEIGHTS + own->weights;
    memcpy(biases, stored, channels * sizeof *biases);
    const int8_t *weights = (const int8_t *)(stored + 2 * channels);
    for (int i = 0; i < words * channels * WORD_CHANNELS; i++)
        biases[i / WORD_CHANNELS % channels] -= feature_offset * weights[i];
}

static void prepare_network(cpu_pipeline *self, const network *layers) {
    cpu_network *own = cpu_state(self);
    int strip_rows = LEAST_STRIP_ROWS;
    while (strip_rows < min_int(STRIP_ROWS_PER_HELPER * (self->threads - 1), MOST_STRIP_ROWS))
        strip_rows *= 2;
    network_lay_out(&own->layout, layers, self->size, strip_rows);
    const size_t pitch = own->layout.tensors[0].pitch;
    own->rows = cpu_take_scratch(self, LAYER_SCRATCH_ROWS * pitch * sizeof(uint32_t));
    own->job =
        (layer_job){.workspace = arena_take(&self->memory, own->layout.words, sizeof(uint32_t)),
                    .size = self->size,
                    .descriptors = {self->learned[0], self->learned[1]},
                    .descriptor_pitch = round_up(self->size.width, TENSOR_MARGIN)};
    if (!own->job.workspace)
        return;
    memset(own->job.workspace, 0, (size_t)own->layout.words * sizeof(uint32_t));
    for (int i = 0; i < layers->count; i++)
        offset_biases(layers, i, self->kernels->feature_offset, own->biases[i]);
}

static void compute_row(void *context, int index, int worker) {
    const cpu_network *own = context;
    own->kernel(&own->job, own->top + index, scratch_of(own->rows, worker));
}

static void run_network(cpu_pipeline *self, int views) {
    cpu_network *own = cpu_state(self);
    layer_job *job = &own->job;
    job->image = job->view ? self->right : self->left;
    network_walk walk = {.layout = &own->layout};
    while (network_next(&walk) &&
           cpu_goes_on(self, 0, (job->view + network_progress(&walk)) / views)) {
        job->layer = &own->layout.network->layers[walk.layer];
        job->result = &own->layout.tensors[walk.layer];
        job->biases = own->biases[walk.layer];
        for (int i = 0; i < job->layer->input_count; i++)
            job->inputs[i] = &own->layout.tensors[job->layer->inputs[i]];
        own->kernel = self->kernels->layer_rows[job->layer->kind];
        own->top = walk.top;
        if (walk.bottom - walk.top == 1)
            compute_row(own, 0, 0);
        else
            pool_run(self->pool, walk.bottom - walk.top, compute_row, own);
    }
}

static void prepare_describe(cpu_pipeline *self) {
    const size_t row_bytes = round_up(self->size.width, TENSOR_MARGIN) * sizeof(uint32_t);
    for (int view = 0; view < 2; view++)
        self->learned[view] = arena_take(&self->memory, self->size.height, row_bytes);
    cpu_take_descriptor_planes(self);
    prepare_network(self, &DESCRIPTOR_NETWORK);
}

/* Lays both views' descriptors out as SGM reads them. */
static void split_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    const cpu_network *own = cpu_state(self);
    const int width = self->size.width;
    const size_t stride = self->descriptors.stride;
    uint8_t *right = scratch_of(own->rows, worker);
    for (int y = rows.begin; y < rows.end; y++) {
        const size_t row = y * own->job.descriptor_pitch;
        self->kernels->split_bytes(self->learned[0] + row, width,
                                   planes_of_row(self->descriptors, y), stride);
        self->kernels->split_bytes(self->learned[1] + row, width, right, stride);
        self->kernels->candidate_row(width, self->params->min_disparity, right, stride,
                                     self->candidates, y);
    }
}

static void describe(cpu_pipeline *self) {
    layer_job *job = &((cpu_network *)cpu_state(self))->job;
    for (job->view = 0; job->view < 2; job->view++)
        run_network(self, 2);
    cpu_each_slice(self, split_slice);
}

static void prepare_refine(cpu_pipeline *self) {
    prepare_network(self, &REFINER_NETWORK);
}

static void refine(cpu_pipeline *self) {
    layer_job *job = &((cpu_network *)cpu_state(self))->job;
    job->measured = self->measured.disparity;
    job->map = self->map;
    job->lowest = self->params->min_disparity * STEREO_FIXED_SCALE;
    job->highest = job->lowest + (self->params->disparities - 1) * STEREO_FIXED_SCALE;
    job->confidence = self->confidence;
    job->confidence_stride = self->confidence_stride;
    run_network(self, 1);
}

const cpu_stage CPU_DESCRIBE = {describe, sizeof(cpu_network), .prepare = prepare_describe};
const cpu_stage CPU_REFINE = {refine, sizeof(cpu_network), .prepare = prepare_refine};
