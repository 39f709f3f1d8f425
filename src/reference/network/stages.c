/* The two learned stages: each runs a network, in the order of core/network/schedule.h. */
#include "reference/network/layers.h"

static layer_definition *const DEFINITIONS[LAYER_KINDS] = {
    [LAYER_CONTRAST] = define_contrast,  [LAYER_RELU] = define_convolution,
    [LAYER_LINEAR] = define_convolution, [LAYER_SIGNS] = define_signs,
    [LAYER_SEED] = define_seed,          [LAYER_INSPECT] = define_inspect,
    [LAYER_SHRINK] = define_shrink,      [LAYER_POOL] = define_pool,
    [LAYER_ENLARGE] = define_enlarge,    [LAYER_PROPOSE] = define_propose,
    [LAYER_SELECT] = define_select,      [LAYER_FINISH] = define_finish};

static void prepare_network(reference *self, reference_network *own, const network *layers) {
    network_lay_out(&own->layout, layers, self->size, LEAST_STRIP_ROWS);
    own->owner = self;
    own->view = 0;
    own->workspace = arena_take(&self->memory, own->layout.words, sizeof(uint32_t));
}

static void compute_row(const reference_network *own, int index, int y) {
    const network *layers = own->layout.network;
    const tensor *result = &own->layout.tensors[index];
    const bool is_read = index < layers->count - 1;
    for (site at = {own, &layers->layers[index], 0, y}; at.x < result->size.width; at.x++) {
        uint32_t words[MAX_LAYER_WORDS] = {0};
        DEFINITIONS[at.layer->kind](at, words);
        for (int word = 0; is_read && word < result->words; word++)
            own->workspace[tensor_plane(result, y, word) + at.x] = words[word];
    }
}

static void run_network(const reference_network *own, int views) {
    for (network_walk walk = {.layout = &own->layout}; network_next(&walk);) {
        for (int y = walk.top; y < walk.bottom; y++)
            compute_row(own, walk.layer, y);
        if (!reference_goes_on(own->owner, (own->view + network_progress(&walk)) / views))
            return;
    }
}

static void prepare_describe(reference *self, void *state) {
    prepare_network(self, state, &DESCRIPTOR_NETWORK);
    for (int i = 0; i < 2; i++)
        self->descriptors[i] = arena_take(&self->memory, pixels_in(self->size), sizeof(uint32_t));
}

static void describe(reference *self, void *state) {
    reference_network *own = state;
    for (own->view = 0; own->view < 2 && !self->cancelled; own->view++)
        run_network(own, 2);
}

static void prepare_refine(reference *self, void *state) {
    prepare_network(self, state, &REFINER_NETWORK);
}

static void refine(reference *self, void *state) {
    (void)self;
    run_network(state, 1);
}

const reference_stage REFERENCE_DESCRIBE = {describe, sizeof(reference_network),
                                            .prepare = prepare_describe};
const reference_stage REFERENCE_REFINE = {refine, sizeof(reference_network),
                                          .prepare = prepare_refine};
