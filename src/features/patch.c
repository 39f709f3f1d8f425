#include "features/patch.h"

#include <math.h>
#include <string.h>

bool take_patch(patch *self, int x, int y) {
    const grey_pair *pair = self->pair;
    const int spacing = self->spacing, radius = PATCH_SIDE / 2 * spacing;
    if (x < radius || y < radius || x + radius > pair->width || y + radius > pair->height)
        return false;
    const uint8_t *image = self->source == LEFT_VIEW ? pair->left : pair->right;
    const size_t stride = self->source == LEFT_VIEW ? pair->left_stride : pair->right_stride;
    for (int j = 0; j < PATCH_SIDE; j++) {
        const uint8_t *row = image + (size_t)(y - radius + j * spacing) * stride + x - radius;
        if (spacing == 1)
            memcpy(self->samples + j * PATCH_SIDE, row, PATCH_SIDE);
        else
            for (int i = 0; i < PATCH_SIDE; i++)
                self->samples[j * PATCH_SIDE + i] = row[i * spacing];
    }
    return true;
}

float correlate_patch(const patch *self, int x, int y) {
    patch other = {.pair = self->pair,
                   .source = self->source == LEFT_VIEW ? RIGHT_VIEW : LEFT_VIEW,
                   .spacing = self->spacing};
    if (!take_patch(&other, x, y))
        return -1;
    int a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (int i = 0; i < PATCH_SAMPLES; i++) {
        const int first = self->samples[i], second = other.samples[i];
        a += first;
        b += second;
        aa += first * first;
        ab += first * second;
        bb += second * second;
    }
    /* The moments are exact in a double, so every machine gets the same result. */
    const double n = PATCH_SAMPLES, covariance = n * ab - (double)a * b;
    const double variances = (n * aa - (double)a * a) * (n * bb - (double)b * b);
    return variances > 0 ? (float)(covariance / sqrt(variances)) : 0;
}
