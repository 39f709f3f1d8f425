/* The Haar transform splits an image into octaves, and white noise adds the same energy to each.
 * Beyond that, the energy grows from octave to octave: 4 times at sharp edges, and 16 times where
 * the image is smooth. The limits lie between what the public benchmarks' pictures give when they
 * are slightly blurred, and when they are enlarged 4 times. */
#include "features/detail.h"

enum {
    OCTAVES = 3,
    SIDE = 1 << OCTAVES,
    SAMPLED_PIXELS = 1 << 19, /* roughly, by each of the two measures */

    /* The growth from the second octave to the third, in tenths. */
    SOFT_GROWTH = 90,
    SMOOTH_GROWTH = 103,
    BLANK_GROWTH = 145,
    FAINT_OCTAVE = 3, /* times the noise */

    /* Frequencies are in cycles a period. Shrinking by 4 keeps those below 4. */
    PERIOD = 32,
    KEPT_FREQUENCY = 3,
    LOST_FREQUENCY = 6,
    NOISE_FREQUENCY = 15,
    CUT_OFF_FALL = 56,   /* of the power, from the kept frequency to the lost one */
    NOISE_PRECISION = 32 /* a power is uncertain by the noise's, divided by this */
};

/* Sums of squares. A coefficient of octave k is made of 4^(k+1) pixels, and there are as many times
 * fewer of them than pixels, so white noise adds the same to each sum. */
typedef struct energies {
    int64_t octaves[OCTAVES]; /* across and down together */
    int64_t finest_diagonal;  /* nearly all noise */
} energies;

static int sampling_step(extent size) {
    return max_int((int)(pixels_in(size) / SAMPLED_PIXELS), 1);
}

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

static energies energies_of(extent size, grey_image image) {
    energies found = {0};
    for (int y = 0; y + SIDE <= size.height; y += SIDE * sampling_step(size))
        for (int x = 0; x + SIDE <= size.width; x += SIDE)
            add_block(&found, image, x, y);
    return found;
}

/* 1024 cos(2 pi step / PERIOD). A table gives the same decision with every maths library. */
static int cosine(int step) {
    static const int16_t QUARTER[] = {1024, 1004, 946, 851, 724, 569, 392, 200, 0};
    const int folded = min_int(step % PERIOD, PERIOD - step % PERIOD);
    return folded <= PERIOD / 4 ? QUARTER[folded] : -QUARTER[PERIOD / 2 - folded];
}

/* Along the rows, by Welch's method with a Hann window. */
static int64_t power_at(int frequency, extent size, grey_image image) {
    int16_t real_taps[PERIOD], imaginary_taps[PERIOD];
    for (int i = 0; i < PERIOD; i++) {
        const int window = cosine(0) - cosine(i);
        real_taps[i] = (int16_t)(window * cosine(frequency * i) / cosine(0));
        imaginary_taps[i] = (int16_t)(window * cosine(frequency * i + PERIOD / 4) / cosine(0));
    }
    int64_t power = 0;
    for (int y = 0; y < size.height; y += sampling_step(size))
        for (int x = 0; x + PERIOD <= size.width; x += PERIOD) {
            int real = 0, imaginary = 0;
            for (int i = 0; i < PERIOD; i++) {
                const int16_t pixel = (int16_t)pixel_at(image, x + i, y);
                real += real_taps[i] * pixel;
                imaginary += imaginary_taps[i] * pixel;
            }
            power += (int64_t)real * real + (int64_t)imaginary * imaginary;
        }
    return power;
}

/* Haar's octaves overlap too much to tell a soft lens, which still passes some fine detail, from a
 * spectrum that ends. */
static bool is_cut_off(extent size, grey_image image) {
    const int64_t noise = power_at(NOISE_FREQUENCY, size, image);
    const int64_t kept = power_at(KEPT_FREQUENCY, size, image) - noise;
    const int64_t lost = power_at(LOST_FREQUENCY, size, image) - noise;
    return lost < kept / CUT_OFF_FALL + noise / NOISE_PRECISION;
}

int oversampling_of(extent size, grey_image image) {
    const energies found = energies_of(size, image);
    const int64_t noise = 2 * found.finest_diagonal;
    const int64_t first = found.octaves[0] - noise, second = found.octaves[1] - noise,
                  third = found.octaves[2] - noise;
    /* What outweighs the coarser octaves may be no noise but a texture, such as projected dots. */
    if (third <= noise)
        return 1;
    const int64_t growth = second > 0 ? 10 * third / second : BLANK_GROWTH;
    if (growth >= BLANK_GROWTH || (growth >= SMOOTH_GROWTH && is_cut_off(size, image)))
        return 4;
    return growth >= SOFT_GROWTH && first < FAINT_OCTAVE * noise ? 2 : 1;
}
