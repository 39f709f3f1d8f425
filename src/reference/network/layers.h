/* Runs a network pixel by pixel. features.c and maps.c define the kinds of layer. */
#ifndef STEREO_REFERENCE_NETWORK_LAYERS_H
#define STEREO_REFERENCE_NETWORK_LAYERS_H

#include "core/network/schedule.h"
#include "reference/reference.h"

typedef struct reference_network {
    network_layout layout;
    uint32_t *workspace;
    reference *owner;
    int view; /* 0 for the left */
} reference_network;

/* The pixel that is being computed. */
typedef struct site {
    const reference_network *network;
    const layer *layer;
    int x, y;
} site;

/* Writes the pixel's words, which start zeroed. */
typedef void layer_definition(site at, uint32_t *words);

layer_definition define_contrast, define_convolution, define_signs, define_shrink, define_enlarge;
layer_definition define_seed, define_inspect, define_pool, define_propose, define_select,
    define_finish;

static inline const tensor *input_tensor(site at, int input) {
    return &at.network->layout.tensors[at.layer->inputs[input]];
}

/* Coordinates are the input's, and are clamped to it. */
static inline uint32_t input_word(site at, int input, int x, int y, int word) {
    const tensor *from = input_tensor(at, input);
    const size_t plane = tensor_plane(from, clamp_int(y, 0, from->size.height - 1), word);
    return at.network->workspace[plane + clamp_int(x, 0, from->size.width - 1)];
}

static inline int channel_of(uint32_t word, int channel) {
    return (int8_t)(word >> 8 * channel);
}

static inline int input_channel(site at, int input, int x, int y, int channel) {
    return channel_of(input_word(at, input, x, y, channel / WORD_CHANNELS),
                      channel % WORD_CHANNELS);
}

static inline void set_channel(uint32_t *words, int channel, int value) {
    words[channel / WORD_CHANNELS] |= (uint32_t)(uint8_t)value << 8 * (channel % WORD_CHANNELS);
}

/* Fits value / 2^shift into a feature: the slope falls from 1 to 1/4 at 32, and to 1/32 at 160. */
int reference_compand(int value, int shift);

#endif
