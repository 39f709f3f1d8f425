/* The Haar transform splits an image into octaves, and white noise adds the same energy to each.
 * Beyond that, the energy grows 16 times from octave to octave where the image is smooth. From the
 * second to the third, it grows 5 to 9 times in the public benchmarks' pictures, and at least 11
 * times once they are enlarged 4 times. */
#include "features/detail.h"

enum {
    OCTAVES = 3,
    SIDE = 1 << OCTAVES,
    FEWEST_PIXELS = 800000,
    SAMPLED_ROWS = 64, /* of blocks, at least */
    SMOOTH_TENTHS = 103
};

/* Sums of squares. A coefficient of octave k is made of 4^(k+1) pixels, and there are as many times
 * fewer of them than pixels, so white noise adds the same to each sum. */
typedef struct energies {
    int64_t octaves[OCTAVES]; /* across and down together */
    int64_t finest_diagonal;  /* nearly all noise */
} energies;

static void add_block(energies *self, grey_image image, int left, int top) {
    int sums[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sums[y][x] = pixel_at(image, left + x, top + y);
    for (int octave = 0, side = SIDE / 2; octave < OCTAVES; octave++, side /= 2)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) {
                const int *upper = &sums[2 * y][2 * x], *lower = &sums[2 * y + 1][2 * x];
                const int64_t across = upper[0] - upper[1] + lower[0] - lower[1];
                const int64_t down = upper[0] + upper[1] - lower[0] - lower[1];
                const int64_t diagonal = upper[0] - upper[1] - lower[0] + lower[1];
                self->octaves[octave] += across * across + down * down;
                self->finest_diagonal += octave ? 0 : diagonal * diagonal;
                sums[y][x] = upper[0] + upper[1] + lower[0] + lower[1];
            }
}

bool is_oversampled(extent size, grey_image image) {
    if (pixels_in(size) < FEWEST_PIXELS)
        return false;
    energies found = {0};
    const int step = SIDE * max_int(size.height / SIDE / SAMPLED_ROWS, 1);
    for (int y = 0; y + SIDE <= size.height; y += step)
        for (int x = 0; x + SIDE <= size.width; x += SIDE)
            add_block(&found, image, x, y);
    const int64_t noise = 2 * found.finest_diagonal;
    const int64_t lost = found.octaves[1] - noise, kept = found.octaves[2] - noise;
    /* What outweighs the coarser octaves may be no noise but a texture, such as projected dots. */
    return kept > noise && 10 * kept > SMOOTH_TENTHS * lost;
}
