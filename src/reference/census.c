/* Every pixel's census descriptor, as core/census.h lists it. */
#include "core/census.h"
#include "reference/reference.h"

typedef struct census {
    uint8_t *gradients;
} census;

static void describe(extent size, grey_image image, uint8_t *gradients, uint32_t *descriptors) {
    const grey_image raised = {gradients, size.width};
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            *gradients++ = (uint8_t)reference_gradient(size, image, x, y, CENSUS_GRADIENT_CAP);

#define INTENSITY(i, j) clamped_pixel(size, image, x + (i), y + (j))
#define GRADIENT(i, j) (clamped_pixel(size, raised, x + (i), y + (j)) - CENSUS_GRADIENT_CAP)
#define BRIGHTER(i, j) bits = bits << 1 | (INTENSITY(i, j) > INTENSITY(0, 0));
#define STEEPER(i, j) bits = bits << 1 | (GRADIENT(i, j) > GRADIENT(0, 0));
#define ABOVE(i, j, threshold) bits = bits << 1 | (GRADIENT(i, j) > (threshold));

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            uint32_t bits = 0;
            CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)
            *descriptors++ = bits;
        }
}

static void prepare(reference *self, void *state) {
    ((census *)state)->gradients = arena_take(&self->memory, pixels_in(self->size), 1);
    for (int i = 0; i < 2; i++)
        self->descriptors[i] = arena_take(&self->memory, pixels_in(self->size), sizeof(uint32_t));
}

static void run(reference *self, void *state) {
    uint8_t *gradients = ((census *)state)->gradients;
    describe(self->size, self->left, gradients, self->descriptors[0]);
    describe(self->size, self->right, gradients, self->descriptors[1]);
}

const reference_stage REFERENCE_CENSUS = {run, sizeof(census), .prepare = prepare};
