/* The layers that make features out of the image or out of other features. */
#include <stdlib.h>

#include "reference/network/layers.h"

int reference_compand(int value, int shift) {
    const int size = abs(value) >> shift;
    const int fitted =
        min_int(min_int(size, (size + 96) >> 2), min_int((size + 1888) >> 5, FEATURE_LIMIT));
    return value < 0 ? -fitted : fitted;
}

/* Each other pixel of the window, by rows and clamped to the image, less the centre. */
void define_contrast(site at, uint32_t *words) {
    const reference *owner = at.network->owner;
    const grey_image image = at.network->view ? owner->right : owner->left;
    int channel = 0;
    for (int dy = -CONTRAST_RADIUS; dy <= CONTRAST_RADIUS; dy++)
        for (int dx = -CONTRAST_RADIUS; dx <= CONTRAST_RADIUS; dx++) {
            const int step = clamped_pixel(owner->size, image, at.x + dx, at.y + dy) -
                             pixel_at(image, at.x, at.y);
            if (dx || dy)
                set_channel(words, channel++, reference_compand(CONTRAST_GAIN * step, 0));
        }
}

static void add_products(uint32_t features, const uint32_t *weights, int channels, int *sums) {
    for (int part = 0; part < WORD_CHANNELS; part++)
        for (int i = 0; i < channels; i++)
            sums[i] += channel_of(features, part) * channel_of(weights[i], part);
}

/* Each channel is (bias + the sum of weight x feature) >> shift. Features outside are zero. */
static void convolve(site at, int *sums) {
    const layer *own = at.layer;
    const int channels = own->words * WORD_CHANNELS, radius = own->spacing > 0;
    const uint32_t *biases = NETWORK_WEIGHTS + own->weights, *shifts = biases + channels;
    const uint32_t *weights = shifts + channels;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            for (int input = 0; input < own->input_count; input++) {
                const tensor *from = input_tensor(at, input);
                const int x = at.x + dx * own->spacing, y = at.y + dy * own->spacing;
                for (int word = 0; word < from->words; word++, weights += channels)
                    if (contains(from->size, x, y))
                        add_products(input_word(at, input, x, y, word), weights, channels, sums);
            }
    for (int i = 0; i < channels; i++)
        sums[i] = (sums[i] + (int32_t)biases[i]) >> shifts[i];
}

void define_convolution(site at, uint32_t *words) {
    int sums[MAX_LAYER_WORDS * WORD_CHANNELS] = {0};
    convolve(at, sums);
    const int lowest = at.layer->kind == LAYER_RELU ? 0 : -FEATURE_LIMIT;
    for (int i = 0; i < at.layer->words * WORD_CHANNELS; i++)
        set_channel(words, i, clamp_int(sums[i], lowest, FEATURE_LIMIT));
}

/* Bit i of the descriptor is set if channel i is negative. */
void define_signs(site at, uint32_t *words) {
    const reference *owner = at.network->owner;
    int sums[MAX_LAYER_WORDS * WORD_CHANNELS] = {0};
    convolve(at, sums);
    for (int i = 0; i < at.layer->words * WORD_CHANNELS; i++)
        words[0] |= (uint32_t)(sums[i] < 0) << i;
    owner->descriptors[at.network->view][clamped_index(owner->size, at.x, at.y)] = words[0];
}

/* The input is a RELU's, so nothing is negative. */
void define_shrink(site at, uint32_t *words) {
    for (int channel = 0; channel < at.layer->words * WORD_CHANNELS; channel++) {
        int sum = 0;
        for (int i = 0; i < 4; i++)
            sum += input_channel(at, 0, 2 * at.x + i % 2, 2 * at.y + i / 2, channel);
        set_channel(words, channel, (sum + 2) >> 2);
    }
}

void define_enlarge(site at, uint32_t *words) {
    for (int word = 0; word < at.layer->words; word++)
        words[word] = input_word(at, 0, at.x / 2, at.y / 2, word);
}
