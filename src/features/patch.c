#include "features/patch.h"

#include <math.h>
#include <string.h>

bool take_patch(patch *square, int x, int y) {
    const grey_pair *pair = square->pair;
    const int spacing = square->spacing, reach = PATCH_SIDE / 2 * spacing;
    if (x < reach || y < reach || x + reach > pair->width || y + reach > pair->height)
        return false;
    const uint8_t *image = square->source == LEFT_VIEW ? pair->left : pair->right;
    const size_t stride = square->source == LEFT_VIEW ? pair->left_stride : pair->right_stride;
    for (int j = 0; j < PATCH_SIDE; j++) {
        const uint8_t *row = image + (size_t)(y - reach + j * spacing) * stride + x - reach;
        if (spacing == 1)
            memcpy(square->samples + j * PATCH_SIDE, row, PATCH_SIDE);
        else
            for (int i = 0; i < PATCH_SIDE; i++)
                square->samples[j * PATCH_SIDE + i] = row[i * spacing];
    }
    return true;
}

float correlate_patch(const patch *square, int x, int y) {
    patch other = {.pair = square->pair,
                   .source = square->source == LEFT_VIEW ? RIGHT_VIEW : LEFT_VIEW,
                   .spacing = square->spacing};
    if (!take_patch(&other, x, y))
        return -1;
    int a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (int i = 0; i < PATCH_SAMPLES; i++) {
        const int first = square->samples[i], second = other.samples[i];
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
