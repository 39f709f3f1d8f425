#include "reference/reference.h"

#define REFERENCE_ENTRY(name) [STAGE_##name] = &REFERENCE_##name,
static const reference_stage *const STAGES[] = {EACH_STAGE(REFERENCE_ENTRY)};

static const reference_stage *stage_at(const reference *self, int index) {
    return STAGES[self->plan.stages[index].kind];
}

static void take_planes(reference *self) {
    const uint64_t pixels = pixels_in(self->size);
    const unsigned planes = plan_planes(&self->plan);
    self->measured.disparity = arena_take(&self->memory, pixels, sizeof(int16_t));
    self->measured.cost = arena_take(&self->memory, pixels, sizeof(uint32_t));
    if (planes & PLANE_FILLED)
        self->filled = arena_take(&self->memory, pixels, sizeof(int16_t));
    if (planes & PLANE_CONFIDENCE)
        self->confidence = arena_take(&self->memory, pixels, 1);
}

bool reference_create(reference *self) {
    self->size = self->plan.views.size;
    self->params = &self->plan.params;
    take_planes(self);
    for (int i = 0; i < self->plan.count; i++) {
        const reference_stage *entry = stage_at(self, i);
        if (!(self->state[i] = arena_take(&self->states, 1, entry->state_bytes)))
            return false;
        if (entry->prepare)
            entry->prepare(self, self->state[i]);
    }
    for (int i = 0; i < self->plan.count; i++)
        if (stage_at(self, i)->prepare_last)
            stage_at(self, i)->prepare_last(self, self->state[i]);
    return !self->memory.failed;
}

void reference_destroy(reference *self) {
    arena_free(&self->memory);
    arena_free(&self->states);
}

void reference_begin(reference *self, const stereo_frame *frame) {
    self->frame = frame;
    self->cancelled = false;
    self->left = (grey_image){frame->left, frame->left_stride};
    self->right = (grey_image){frame->right, frame->right_stride};
    self->map = self->measured.disparity;
}

void reference_run_stage(reference *self, int index) {
    self->stage = index;
    stage_at(self, index)->run(self, self->state[index]);
}

bool reference_goes_on(reference *self, double done) {
    self->cancelled =
        self->cancelled ||
        !progress_goes_on(self->watcher, plan_progress(&self->plan, self->stage, done));
    return !self->cancelled;
}
