/* Census descriptors of both views. A slice keeps the rows that its tests read in a ring. */
#include "cpu/pipeline.h"

static size_t ring_stride(const cpu_pipeline *self) {
    return self->descriptors.stride + 2 * CENSUS_RADIUS_X;
}

static size_t ring_bytes(const cpu_pipeline *self) {
    return 2 * CENSUS_ROWS * ring_stride(self);
}

static census_planes take_planes(cpu_pipeline *self, int stripes, int stripe_length) {
    const size_t stride = round_up(stripes * stripe_length, self->kernels->vector_bytes);
    const uint64_t bytes = (uint64_t)self->size.height * CENSUS_BYTES * stride;
    return (census_planes){cpu_take_with_slack(self, bytes, STRIPE_ROOM), stride, stripes,
                           stripe_length};
}

void cpu_take_descriptor_planes(cpu_pipeline *self) {
    const int width = self->size.width, lanes = self->kernels->vector_bytes;
    const int vectors = divide_up(self->params->disparities, lanes);
    self->descriptors = take_planes(self, 1, width);
    self->candidates = take_planes(self, vectors, divide_up(width - 1, vectors) + lanes);
}

static void prepare(cpu_pipeline *self) {
    cpu_take_descriptor_planes(self);
    *(scratch *)cpu_state(self) =
        cpu_take_scratch(self, ring_bytes(self) + CENSUS_BYTES * self->descriptors.stride);
}

static void push_row(const uint8_t **rows, uint8_t *row, int width) {
    repeat_edges(row, width, CENSUS_RADIUS_X);
    memmove(rows, rows + 1, (CENSUS_ROWS - 1) * sizeof *rows);
    rows[CENSUS_ROWS - 1] = row;
}

/* Moves the window down, so that it is centred on row y. */
static void slide_window(const cpu_pipeline *self, grey_image view, int y, uint8_t *ring,
                         census_window *window) {
    const int entering = clamp_int(y + CENSUS_RADIUS_Y, 0, self->size.height - 1);
    const int slot = (y + CENSUS_ROWS) % CENSUS_ROWS;
    uint8_t *intensity = ring + 2 * slot * ring_stride(self) + CENSUS_RADIUS_X;
    uint8_t *gradient = intensity + ring_stride(self);
    self->kernels->prefilter_row(self->size, view, entering, 0, intensity);
    self->kernels->prefilter_row(self->size, view, entering, CENSUS_GRADIENT_CAP, gradient);
    push_row(window->intensity, intensity, self->size.width);
    push_row(window->gradient, gradient, self->size.width);
}

static void describe_view(const cpu_pipeline *self, bool is_left, span rows, uint8_t *ring) {
    census_window window = {0};
    for (int y = rows.begin - (CENSUS_ROWS - 1); y < rows.end; y++) {
        slide_window(self, is_left ? self->left : self->right, y, ring, &window);
        if (y < rows.begin)
            continue;
        uint8_t *planes = is_left ? planes_of_row(self->descriptors, y) : ring + ring_bytes(self);
        self->kernels->census_row(&window, self->size.width, planes, self->descriptors.stride);
        if (!is_left)
            self->kernels->candidate_row(self->size.width, self->params->min_disparity, planes,
                                         self->descriptors.stride, self->candidates, y);
    }
}

static void describe_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    uint8_t *ring = scratch_of(*(scratch *)cpu_state(self), worker);
    describe_view(self, true, rows, ring);
    describe_view(self, false, rows, ring);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, describe_slice);
}

const cpu_stage CPU_CENSUS = {run, sizeof(scratch), .prepare = prepare};
