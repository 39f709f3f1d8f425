/* The scalar definition of every stage, one file each. All other back ends must give these bytes.
 */
#ifndef STEREO_REFERENCE_REFERENCE_H
#define STEREO_REFERENCE_REFERENCE_H

#include "core/arena.h"
#include "core/history.h"
#include "core/plan.h"
#include "core/progress.h"

/* A plan, and its planes. Those that it does not use are NULL. */
typedef struct reference {
    plan plan;
    extent size;
    const stereo_params *params;
    progress watcher;
    uint64_t memory_limit; /* 0: none */
    arena memory, states;
    void *state[MAX_STAGES];

    const stereo_frame *frame;
    int stage; /* the index of the one that runs */
    bool cancelled;

    grey_image left, right;
    uint8_t *filtered[2];     /* SAD's features, left and right */
    uint32_t *descriptors[2]; /* SGM's */
    winners measured;
    int16_t *filled;
    int16_t *map; /* measured.disparity, and after filling, `filled` */
    uint8_t *confidence;
    history history;
} reference;

/* A stage may keep buffers in a state of its own. `prepare` takes them from the reference's memory,
 * and `prepare_last` out of what all other stages have left of the limit; both are optional. */
typedef struct reference_stage {
    void (*run)(reference *self, void *state);
    size_t state_bytes;
    void (*prepare)(reference *self, void *state);
    void (*prepare_last)(reference *self, void *state);
} reference_stage;

#define DECLARE_REFERENCE_STAGE(name) extern const reference_stage REFERENCE_##name;
EACH_STAGE(DECLARE_REFERENCE_STAGE)

/* Set plan, watcher, memory_limit and memory.measuring, and zero the rest. False without memory;
 * destroy it either way, and do not move it. */
bool reference_create(reference *self);
void reference_destroy(reference *self);

void reference_begin(reference *self, const stereo_frame *frame);
void reference_run_stage(reference *self, int index);

/* ---- For the stages ---- */

/* Reports how much of the running stage is done. False once the frame is cancelled. */
bool reference_goes_on(reference *self, double done);

/* The horizontal Sobel gradient at (x, y), clipped to [-cap, cap] and raised by cap. */
int reference_gradient(extent size, grey_image image, int x, int y, int cap);

/* Where a symmetric V through three costs has its tip, in sixteenths of a step from the middle one.
 * That must be the lowest, and not equal to both others. Halves round away from zero. */
int reference_subpixel(int below, int cost, int above);

/* Winner-takes-all for pixel (x, y); costs[i] belongs to disparity min_disparity + i. */
void reference_select(const reference *self, const uint32_t *costs, int x, int y);

#endif
