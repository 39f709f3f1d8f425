/* Every pixel's descriptor, as core/census.h lists it. */
#include "core/census.h"
#include "core/integer.h"
#include "reference/reference.h"

void reference_census(extent size, grey_image image, uint8_t *gradients, uint32_t *descriptors) {
    reference_prefilter(size, image.pixels, image.stride, CENSUS_GRADIENT_CAP, gradients);
    const grey_image raised = {gradients, size.width};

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
