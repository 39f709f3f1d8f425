/* In a picture, a pixel is more like its neighbour than like the one after that. In a mosaic it is
 * the reverse, along rows and columns, since the one after that has its colour. */
#include "features/mosaic.h"

#include <stdlib.h>

enum {
    GRID = 48,          /* samples along each side */
    EXCESS_PERCENT = 25 /* white noise gives 0, give or take 3 */
};

static bool alternates(const stereo_image *grey, size_t step) {
    int next = 0, after_next = 0;
    for (int row = 0; row < GRID; row++) {
        const uint8_t *line = (const uint8_t *)grey->pixels +
                              (size_t)(row * (grey->height - 2) / GRID) * grey->stride;
        for (int column = 0; column < GRID; column++) {
            const uint8_t *pixel = line + column * (grey->width - 2) / GRID;
            next += abs(pixel[0] - pixel[step]);
            after_next += abs(pixel[0] - pixel[2 * step]);
        }
    }
    /* A pattern of less than a level does no harm. */
    return 100 * (next - GRID * GRID) > (100 + EXCESS_PERCENT) * after_next;
}

bool looks_like_mosaic(const stereo_image *grey) {
    return grey->width > GRID && grey->height > GRID && alternates(grey, 1) &&
           alternates(grey, grey->stride);
}
