#include "api/processor/floats.h"

#include <math.h>
#include <stdlib.h>

#include "api/processor/pixels.h"
#include "core/integer.h"

enum {
    SAMPLES_PER_VIEW = 2048,
    SAMPLES_PER_OUTLIER = 100,
    LEAST_SPAN = 256 /* a usual scale must leave this many 16-bit values between the limits */
};

static int ascending(const void *first, const void *second) {
    const float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Takes finite samples from all over the image, and returns how many. */
static int take_samples(const stereo_image *image, float *samples) {
    const int channels = image_channels(image);
    int count = 0;
    for (int i = 0; i < SAMPLES_PER_VIEW; i++) {
        const float *row = image_row(image, i * image->height / SAMPLES_PER_VIEW);
        const int x =
            (int)((uint16_t)(i * 40503) * (uint32_t)image->width >> 16); /* golden ratio */
        samples[count] = row[x * channels + i % min_int(channels, 3)];
        count += isfinite(samples[count]) != 0;
    }
    return count;
}

/* The lowest and the highest value may mark missing data, as -9999 does, and so do not count. */
static void find_limits(const float *sorted, int count, double *low, double *high) {
    int first = 0, last = count - 1;
    while (first < last && sorted[first] == sorted[0])
        first++;
    while (last > 0 && sorted[last] == sorted[count - 1])
        last--;
    if (sorted[first] >= sorted[last]) {
        first = 0;
        last = count - 1;
    }
    const int outliers = (last - first) / SAMPLES_PER_OUTLIER;
    *low = sorted[first + outliers];
    *high = sorted[last - outliers];
}

float_scale choose_float_scale(const stereo_image views[2]) {
    float samples[2 * SAMPLES_PER_VIEW];
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (views[i].sample == STEREO_SAMPLE_FLOAT)
            count += take_samples(&views[i], samples + count);
    if (!count)
        return FLOAT_SCALE_NONE;
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    double low, high;
    find_limits(samples, count, &low, &high);
    const double span = high - low;
    static const double USUAL_GAINS[] = {UINT16_MAX, 257, 1};
    for (size_t i = 0; i < COUNT_OF(USUAL_GAINS); i++) {
        const double gain = USUAL_GAINS[i];
        if (low >= 0 && high * gain <= UINT16_MAX && span * gain >= LEAST_SPAN)
            return (float_scale){0, gain};
    }
    /* The limits go to the middle eighth, from where the levels stretch them. */
    return span > 0 ? (float_scale){low - 3.5 * span, UINT16_MAX / (8 * span)} : FLOAT_SCALE_NONE;
}

stereo_image quantise_floats(const stereo_image *image, float_scale scale, uint16_t *out) {
    const int count = image_row_samples(image);
    for (int y = 0; y < image->height; y++) {
        const float *row = image_row(image, y);
        uint16_t *quantised = out + (size_t)y * count;
        for (int i = 0; i < count; i++) {
            const double value = (row[i] - scale.offset) * scale.gain + 0.5;
            const double positive = value > 0 ? value : 0;
            quantised[i] = (uint16_t)(positive < UINT16_MAX ? positive : UINT16_MAX);
        }
    }
    return packed_image(image, image->layout, STEREO_SAMPLE_UINT16, out);
}
