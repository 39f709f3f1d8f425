#include "core/network/schedule.h"

/* No layer is further ahead of the last than this, in the image's rows. The strips begin that far
 * above the image, so that the first has no more work than the others. */
enum {
    MAX_LEAD = 1024
};

/* How far a layer reads in an input of its own level. */
static int radius_of(const layer *reader) {
    if (reader->kind == LAYER_PROPOSE || reader->kind == LAYER_SELECT)
        return CANDIDATE_SPACING;
    return reader->kind == LAYER_INSPECT ? 1 : reader->spacing;
}

static int first_row_read(const layer *reader, const layer *input, int top) {
    if (input->level == reader->level)
        return top - radius_of(reader);
    return input->level < reader->level ? 2 * top : (top - 1) >> 1;
}

static int end_of_rows_read(const layer *reader, const layer *input, int bottom) {
    if (input->level == reader->level)
        return bottom + radius_of(reader);
    return input->level < reader->level ? 2 * bottom : (bottom >> 1) + 1;
}

static int strips_above(const network_layout *layout) {
    return layout->strip_rows < layout->image.height ? divide_up(MAX_LEAD, layout->strip_rows) : 0;
}

static int count_strips(const network_layout *layout) {
    return strips_above(layout) + divide_up(layout->image.height, layout->strip_rows);
}

static void begin_strip(network_walk *self) {
    const network_layout *layout = self->layout;
    const layer *layers = layout->network->layers;
    const int last = layout->network->count - 1;
    for (int i = 0; i < last; i++)
        self->wanted[i] = -MAX_LEAD;
    self->wanted[last] = (++self->strips - strips_above(layout)) * layout->strip_rows;
    for (int i = last; i >= 0; i--) {
        for (const int *in = layers[i].inputs; in < layers[i].inputs + layers[i].input_count; in++)
            self->wanted[*in] = max_int(
                self->wanted[*in], end_of_rows_read(&layers[i], &layers[*in], self->wanted[i]));
        self->wanted[i] = clamp_int(self->wanted[i], 0, layout->tensors[i].size.height);
    }
}

bool network_next(network_walk *self) {
    while (self->done[self->layer] == self->wanted[self->layer]) {
        if (++self->layer < self->layout->network->count)
            continue;
        if (self->strips == count_strips(self->layout))
            return false;
        self->layer = 0;
        begin_strip(self);
    }
    self->top = self->done[self->layer];
    self->bottom = self->done[self->layer] = self->wanted[self->layer];
    return true;
}

double network_progress(const network_walk *self) {
    double done = 0;
    for (int i = 0; i < self->layout->network->count; i++)
        done += (double)self->done[i] / self->layout->tensors[i].size.height;
    return done / self->layout->network->count;
}

/* The most rows that each layer must hold at once. */
static void count_live_rows(const network_layout *self, int *live) {
    const layer *layers = self->network->layers;
    for (network_walk walk = {.layout = self}; network_next(&walk);) {
        const layer *reader = &layers[walk.layer];
        for (const int *in = reader->inputs; in < reader->inputs + reader->input_count; in++) {
            const int first = max_int(first_row_read(reader, &layers[*in], walk.top), 0);
            live[*in] = max_int(live[*in], walk.done[*in] - first);
        }
    }
}

void network_lay_out(network_layout *self, const network *layers, extent image, int strip_rows) {
    *self = (network_layout){.network = layers, .image = image, .strip_rows = strip_rows};
    for (int i = 0; i < layers->count; i++) {
        const extent size = level_size(image, layers->layers[i].level);
        const int pitch = round_up(size.width, TENSOR_MARGIN) + TENSOR_MARGIN;
        self->tensors[i] = (tensor){.size = size, .words = layers->layers[i].words, .pitch = pitch};
    }
    int live[MAX_LAYERS] = {0};
    count_live_rows(self, live);

    self->words = TENSOR_MARGIN + self->tensors[0].pitch;
    for (int i = 0; i < layers->count; i++) {
        tensor *own = &self->tensors[i];
        while (own->row_mask + 1 < live[i])
            own->row_mask = 2 * own->row_mask + 1;
        const int rows = live[i] ? min_int(own->row_mask + 1, own->size.height) : 0;
        own->origin = self->words;
        self->words += (uint64_t)rows * own->words * own->pitch;
    }
}
