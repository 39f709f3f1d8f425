/* The screen, and the exclusion of masked pixels after filling. Rows are independent in both. */
#include "core/screen.h"
#include "cpu/pipeline.h"

/* `confidence` may be NULL. */
static void apply_mask(const cpu_pipeline *self, int y, uint8_t *confidence) {
    const mask_steps steps = steps_of_mask(self->plan.views, self->frame->mask_stride);
    if (self->frame->mask)
        self->kernels->drop_masked(self->frame->mask + y * steps.y, steps.x, self->size.width,
                                   self->map + (size_t)y * self->size.width, confidence);
}

static void screen_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++) {
        self->kernels->screen_row(self->params, self->left.pixels + y * self->left.stride,
                                  self->size.width, self->map + (size_t)y * self->size.width);
        apply_mask(self, y, NULL);
    }
}

static void run_screen(cpu_pipeline *self) {
    cpu_each_slice(self, screen_slice);
}

const cpu_stage CPU_SCREEN = {.run = run_screen};

static void exclude_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        apply_mask(self, y,
                   self->confidence ? self->confidence + y * self->confidence_stride : NULL);
}

static void run_exclude(cpu_pipeline *self) {
    cpu_each_slice(self, exclude_slice);
}

const cpu_stage CPU_EXCLUDE = {.run = run_exclude};
